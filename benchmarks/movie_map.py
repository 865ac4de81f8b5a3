"""Scores and times the movie map beside openTSNE, and measures how well places stay put."""

import argparse
import time
from pathlib import Path

import numpy as np
from openTSNE import TSNE
from tabulate import tabulate

from benchmarks import map_scores
from recommender.datasets import read_dataset
from recommender.maps.cells import cells_in, fresh_shape, usable_cells
from recommender.maps.kinship import find_kinship
from recommender.maps.layout import lay_out, stretched_som
from recommender.maps.movie_map import WELL_KNOWN_RATINGS, PreviousMap
from recommender.maps.portraits import portray
from recommender.maps.series import TitleKeys
from recommender.maps.training import train_maps
from recommender.progress import ignore_progress
from somengine.stretching import cut_onto_cells
from somengine.threads import core_count

WITHHELD_RATERS = 0.3


def movsom(ratings, facts, portraits, seed):
    kinship = find_kinship(ratings, facts, TitleKeys.of(facts.titles), portraits.vectors)
    return lay_out(portraits, ratings.movie_counts, kinship, None, seed, ignore_progress).cells


def som_alone(ratings, facts, portraits, seed):
    return stretched_som(portraits.vectors, seed).cells


def open_tsne(ratings, facts, portraits, seed):
    places = TSNE(perplexity=15, n_jobs=core_count(), random_state=seed).fit(portraits.vectors)
    usable = usable_cells(fresh_shape(len(facts)), len(facts))
    return cut_onto_cells(np.asarray(places), cells_in(usable))


LAYOUTS = {"MOVSOM": movsom, "Stretched SOM alone": som_alone, "openTSNE": open_tsne}


def layout_rows(ratings, facts, seed):
    withheld = (np.random.default_rng(seed).random(ratings.user_count) < WITHHELD_RATERS)[
        ratings.users
    ]
    shown, hidden = ratings.take(~withheld), ratings.take(withheld)
    of_all, of_shown = portray(ratings, facts, seed), portray(shown, facts, seed)
    known = ratings.movie_counts >= WELL_KNOWN_RATINGS
    for name, layout in LAYOUTS.items():
        # This run also warms up the timed one.
        unseen = map_scores.co_liked(layout(shown, facts, of_shown, seed), hidden, known)
        started = time.perf_counter()
        cells = layout(ratings, facts, of_all, seed)
        seconds = time.perf_counter() - started
        yield {
            "Layout": name,
            "Stacked": map_scores.stacked(cells),
            "Filled": map_scores.filled(cells),
            "Co-liked": map_scores.co_liked(cells, ratings),
            "Withheld": unseen,
            "Genre": map_scores.genre_overlap(cells, facts),
            "Sequels": map_scores.sequels(cells, ratings, facts),
            "Near a landmark": map_scores.near_a_landmark(cells, ratings),
            "Time": f"{seconds:.1f} s",
        }


def retraining_row(ratings, facts, seed):
    """From a map without the latest 1% of the ratings to one with them."""
    earlier = ratings.take(np.argsort(ratings.times, kind="stable")[: len(ratings) * 99 // 100])
    started = time.perf_counter()
    before, _ = train_maps(earlier, facts, seed=seed)
    halfway = time.perf_counter()
    previous = PreviousMap(before, np.arange(len(facts)))
    after, _ = train_maps(ratings, facts, seed=seed, previous=previous)
    ended = time.perf_counter()
    known = ratings.movie_counts >= WELL_KNOWN_RATINGS
    x, y = after.cells[known].T
    countries = after.region_grid[0].max() + 1
    return {
        "Within 3 cells": np.mean(after.movement(previous, known) <= 3),
        "Names kept": np.mean(
            [old.name == new.name for old, new in zip(before.regions, after.regions, strict=True)]
        ),
        "Fewest landmarks in a country": np.bincount(
            after.region_grid[0, y, x], minlength=countries
        ).min(),
        "First training": f"{halfway - started:.1f} s",
        "Retraining": f"{ended - halfway:.1f} s",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds the sets")
    parser.add_argument("--sets", nargs="+", default=["ml-latest-small", "ml-100k"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    layouts, retrainings = [], []
    for name in options.sets:
        dataset = read_dataset(name if name == "sample" else options.data / name)
        case = dataset.ratings, dataset.facts, options.seed
        layouts += [{"Data": name, **row} for row in layout_rows(*case)]
        retrainings.append({"Data": name, **retraining_row(*case)})
    for rows in (layouts, retrainings):
        print(tabulate(rows, "keys", "github", floatfmt=".3f"), end="\n\n")


if __name__ == "__main__":
    main()
