"""Times the whole of `movsom train` on PostgreSQL beside implicit's ALS, on synthetic sets.

    python -m benchmarks.training --data DIR [--shares 0.01 0.1 1] [--serving]

It also asks how well the published model recovers the tastes that were planted in the set.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from implicit.cpu.als import AlternatingLeastSquares
from scipy.sparse import csr_matrix
from scipy.stats import norm
from tabulate import tabulate
from threadpoolctl import threadpool_limits

from benchmarks import serving, sites, waits
from benchmarks.synthetic import NOISE, Planted, synthetic_set
from recommender import storage
from recommender.biases import bias_baseline
from recommender.datasets import read_dataset
from recommender.model import Model

JUDGED_USERS = 500
PAIRS_A_USER = 50
TOP = 10


def timed_als(matrix):
    with threadpool_limits(1, "blas"):
        als = AlternatingLeastSquares(factors=64, iterations=15, random_state=0)
        start = time.perf_counter()
        als.fit(matrix, show_progress=False)
    return time.perf_counter() - start, als


def published_model(site):
    ((name,),) = site.sql("SELECT name FROM training_modelversion ORDER BY id DESC LIMIT 1")
    model = storage.load(Model, site.home / "models" / name)
    loaded = site.sql("SELECT movie_id FROM opinions_datasetmovie ORDER BY number")
    if [movie for (movie,) in loaded] != model.movie_ids.tolist():
        raise SystemExit("The model's rows are not in the order of the set's.")
    return model


def recovery(model, als, ratings, planted):
    """Errors against the planted stars, and the share of the best possible top 10's worth.

    A movie's worth is the planted chance that the user picks it and gives it 4 stars or more.
    Stars are judged on unrated movies, drawn by the planted chance of picking them.
    """
    random = np.random.default_rng(0)
    everything = np.arange(ratings.movie_count)
    users, movies, truths, guesses, worths = [], [], [], [], []
    for user in random.choice(ratings.user_count, JUDGED_USERS, replace=False):
        profile = ratings.profile(user)
        picks = model.recommender.for_profile(profile)
        stars = planted.stars(np.full_like(everything, user), everything)
        chances = planted.interests[user, planted.kinds] * planted.fame
        chances[profile.movies] = 0
        drawn = random.choice(everything, PAIRS_A_USER, p=chances / chances.sum())
        users += [user] * PAIRS_A_USER
        movies += [*drawn]
        truths += [*stars[drawn].clip(*ratings.scale)]
        guesses += [*picks.stars[drawn]]

        worth = chances * norm.sf(3.75, stars, NOISE)
        ours = [pick.movie for pick in picks.top(TOP)]
        scores = als.item_factors @ als.user_factors[user]
        scores[profile.movies] = -np.inf
        lists = (ours, np.argsort(scores)[-TOP:])
        worths.append([worth[chosen].sum() / np.sort(worth)[-TOP:].sum() for chosen in lists])
    baseline = bias_baseline(ratings, np.array(users), np.array(movies))
    errors = (np.sqrt(np.mean(np.subtract(guess, truths) ** 2)) for guess in (guesses, baseline))
    return "{:.3f} / {:.3f}".format(*errors), "{:.3f} / {:.3f}".format(*np.mean(worths, axis=0))


def measure(folder, with_serving):
    with sites.new_site() as site:
        site.run("load", folder)
        first, first_memory = sites.timed_command(site, "train")
        again, memory = sites.timed_command(site, "train")
        ratings = read_dataset(folder).ratings
        # The weights that serve EASE best. They do not change the time.
        als_seconds, als = timed_als(csr_matrix((ratings.by_user / 4).power(2)))
        row = {
            "Ratings": f"{len(ratings):,}",
            "First training": f"{first:.0f} s, {first_memory:.1f} GB",
            "Retraining": f"{again:.0f} s, {memory:.1f} GB",
            "ALS": f"{als_seconds:.1f} s",
            "Retraining / ALS": f"{again / als_seconds:.1f}",
        }
        stars, lists = recovery(published_model(site), als, ratings, Planted.read(folder))
        row |= {"RMSE / bias baseline's": stars, "Top 10's worth / ALS's": lists}
        print(tabulate([row], "keys", "github", disable_numparse=True), end="\n\n", flush=True)
        if with_serving:
            del ratings, als
            site.sql("UPDATE training_schedule SET threshold = 0")
            serving.report(site)
            waits.report(site, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="where the sets are generated")
    parser.add_argument("--shares", type=float, nargs="+", default=[0.01, 0.1])
    parser.add_argument(
        "--serving", action="store_true", help="also time the site's pages and jobs"
    )
    arguments = parser.parse_args()
    for share in arguments.shares:
        measure(synthetic_set(arguments.data, share), arguments.serving)
