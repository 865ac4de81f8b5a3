"""What the shortcuts of the largest sets cost, when they are forced on a set that needs none.

python -m benchmarks.shortcuts --data DIR
"""

from contextlib import contextmanager, nullcontext
from unittest.mock import patch

import numpy as np
from tabulate import tabulate

from benchmarks import map_scores
from benchmarks.accuracy_cases import data_sets, parse_options, random_fifth
from benchmarks.recommendations import LENGTH, judged_users, padded
from recommender.evaluation.accuracy import prediction_metrics
from recommender.evaluation.relevance import ndcg
from recommender.maps import layout
from recommender.maps.training import train_maps
from recommender.recommending.batch import predict_with, recommend_with, train_recommender
from recommender.taste import posterior

LARGEST_CATALOGUE = 87_585


@contextmanager
def shortcuts():
    """The short chain, and as many movies on each node of the SOM as the largest set has."""
    crowded = LARGEST_CATALOGUE // layout.MOST_NODES
    with patch.object(posterior, "MANY_RATINGS", 0), patch.object(layout, "MOVIES_A_NODE", crowded):
        yield


def scores(ratings, facts, seed):
    case = random_fifth(ratings, seed)
    recommender = train_recommender(case.train, facts, seed=seed)
    stars = predict_with(recommender.taste, case.known, case.test.users, case.test.movies)
    known, test = judged_users(case)
    cells = train_maps(ratings, facts, seed=seed)[0].cells.astype(np.intp)
    return [
        prediction_metrics(case.test, stars)["rmse"],
        ndcg(test, padded(recommend_with(recommender, known, LENGTH))),
        map_scores.co_liked(cells, ratings),
        map_scores.genre_overlap(cells, facts),
        map_scores.sequels(cells, ratings, facts),
    ]


def main():
    options = parse_options(__doc__, default_cases=[])
    name, ratings, facts = list(data_sets(options.data))[-1]
    means = []
    for path in (nullcontext, shortcuts):
        with path():
            means.append(np.mean([scores(ratings, facts, seed) for seed in options.seeds], axis=0))
    usual, short = means
    rows = [
        ["As usual", *(f"{score:.4f}" for score in usual)],
        ["With the shortcuts", *(f"{score:.4f}" for score in short)],
        ["Change", *(f"{change:+.1%}" for change in short / usual - 1)],
    ]
    headers = [name, "RMSE", "nDCG@10", "Co-liked", "Genre", "Sequels"]
    print(tabulate(rows, headers, "github", disable_numparse=True))


if __name__ == "__main__":
    main()
