"""Measures whether neighbours on the member map share taste, by the site's own SOMUCF."""

import argparse
from pathlib import Path

import numpy as np
from tabulate import tabulate

from recommender.datasets import read_dataset
from recommender.evidence.neighbours import predict_from_neighbours
from recommender.evidence.pooling import pool_ratings
from recommender.maps.member_training import train_member_map
from recommender.maps.portraits import portray
from recommender.ratings import Profile

NEWCOMERS = 0.2
TESTED_EACH = 10


def errors(ratings, facts, seed):
    """Newcomers are left out of training, placed from some of their ratings, and tested on ten."""
    random = np.random.default_rng(seed)
    is_new = random.random(ratings.user_count) < NEWCOMERS
    training = ratings.take(~is_new[ratings.users])
    member_map = train_member_map(training, portray(training, facts, seed).vectors, seed)
    places = member_map.place_all(training)
    crowd = pool_ratings(training, places, 0, member_map.columns)
    for user in np.flatnonzero(is_new):
        profile = ratings.profile(user)
        tested, given = np.split(random.permutation(len(profile)), [TESTED_EACH])
        own_places = [
            member_map.place(Profile(profile.movies[chosen], profile.stars[chosen]))
            for chosen in (given, given[:10], given[:5])
        ]
        stranger = random.choice(places[~is_new])
        # The same mean for every place, so that only the neighbours differ.
        mean = profile.stars[given].mean()
        for movie, stars in zip(profile.movies[tested], profile.stars[tested], strict=True):
            raters = crowd.others_who_rated(movie, None)
            predictions = [
                predict_from_neighbours(raters, place, mean, member_map.columns)
                for place in (*own_places, stranger)
            ]
            if all(predictions):
                yield [abs(prediction.stars - stars) for prediction in predictions]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+", default=["ml-latest-small", "ml-100k"])
    options = parser.parse_args()
    rows = []
    for name in options.sets:
        dataset = read_dataset(options.data / name)
        found = [
            row for seed in range(10, 15) for row in errors(dataset.ratings, dataset.facts, seed)
        ]
        rows.append([name, *np.mean(found, axis=0)])
    headers = ["Data", "All other ratings", "10 ratings", "5 ratings", "A stranger's place"]
    print(tabulate(rows, headers, "github", floatfmt=".3f"))


if __name__ == "__main__":
    main()
