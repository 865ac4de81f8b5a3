"""Weighs how much each pair of movies wants to lie together."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.maps.candidates import Pairs, pairs_of
from recommender.maps.kinship import Kinship
from recommender.maps.movie_map import KIN_COUNT, WELL_KNOWN_RATINGS
from recommender.vectors import Vectors

Links = tuple[Pairs, NDArray[np.float64]]

CO_LIKED_WEIGHT = 1.0
KIN_WEIGHTS = 3.6 / (8 + np.arange(KIN_COUNT))
"""By rank."""
SERIES_WEIGHT = 1.0
HEAD_OF_SERIES_WEIGHT = 5.0
SOULMATE_WEIGHT = 8.0
HANGER_ON_SHARE = 0.3
LEAST_SEQUEL_RATINGS = 5


def townsfolk(kinship: Kinship, counts: NDArray[np.intp]) -> NDArray[np.bool_]:
    """The well-known movies, and those in a series that people have heard of."""
    chosen = counts >= WELL_KNOWN_RATINGS
    chosen[kinship.series[0, counts[kinship.series].min(axis=0) >= LEAST_SEQUEL_RATINGS]] = True
    return chosen


def weigh_links(
    kinship: Kinship, counts: NDArray[np.intp], traits: Vectors
) -> "csr_array[np.float32]":
    """A symmetric matrix, movies by movies."""
    known = counts >= WELL_KNOWN_RATINGS
    kin = pairs_of(kinship.kin)
    # A forgotten sequel must not drag its other kin about, or take the best cell beside them.
    shares = np.where(townsfolk(kinship, counts) & ~known, HANGER_ON_SHARE, 1)
    liked = pairs_of(kinship.co_liked)
    liked = liked[:, known[liked[0]]]
    kinds = [
        (kin, KIN_WEIGHTS[np.nonzero(kinship.kin >= 0)[1]] * shares[kin[0]]),
        (liked, np.full(liked.shape[1], CO_LIKED_WEIGHT)),
        _series(kinship.series, counts),
        _soulmates(kinship, known, traits),
    ]
    movies, others = np.hstack([pairs for pairs, _ in kinds], dtype=np.int32)
    weights = np.concatenate([weights for _, weights in kinds], dtype=np.float32)
    one_way = csr_array((weights, (movies, others)), shape=(len(counts), len(counts)))
    return csr_array(one_way + one_way.T)


def _series(pairs: Pairs, counts: NDArray[np.intp]) -> Links:
    """A series gathers round its best-known part."""
    movies, others = pairs
    most_ratings = counts.copy()
    np.maximum.at(most_ratings, movies, counts[others])
    to_head = counts[others] == most_ratings[movies]
    siblings = np.bincount(movies)[movies]
    return pairs, SERIES_WEIGHT / np.sqrt(siblings) + HEAD_OF_SERIES_WEIGHT * to_head


def _soulmates(kinship: Kinship, known: NDArray[np.bool_], traits: Vectors) -> Links:
    """Where all the evidence names one closest relative, as Alien for The Thing, that must show."""
    closest = kinship.kin[:, 0]
    agreed = known & (closest >= 0) & (closest == kinship.co_liked[:, 0])
    movies = np.flatnonzero(agreed & (np.vecdot(traits, traits[closest]) > 0.6))
    return np.array([movies, closest[movies]]), np.full(len(movies), SOULMATE_WEIGHT)
