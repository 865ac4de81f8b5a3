"""Describes each movie by a short vector: who likes it, and what it is."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.directions import main_directions
from recommender.facts import MovieFacts
from recommender.ratings import LIKED_STARS, Ratings
from recommender.vectors import Vectors, label_rows, scale_rows, trust, unit_length, unit_rows

TASTE_DIMENSIONS = 64
GENRE_DIMENSIONS = 20
TAG_DIMENSIONS = 16
GENRE_WEIGHT = 0.47
ERA_WEIGHT = 0.25
TAG_WEIGHT = 0.15
_ERAS = np.array([1925, 1940, 1955, 1967, 1977, 1986, 1994, 2001, 2008, 2015, 2022, 2030])


@dataclass(frozen=True)
class Portraits:
    """Three descriptions of the movies, with a row for each."""

    vectors: Vectors
    """Unit vectors that begin with taste. Facts speak for a movie until its ratings can."""
    traits: Vectors
    """Unit vectors of genres and era alone."""
    character: Vectors
    """Traits with some taste, tags and fame: what tells one region from the next."""


def portray(ratings: Ratings, facts: MovieFacts, seed: int) -> Portraits:
    counts = ratings.movie_counts[:, None]
    taste = _taste(ratings, seed)
    genres = GENRE_WEIGHT * _principal_rows(label_rows(facts.genres), GENRE_DIMENSIONS, seed)
    eras = ERA_WEIGHT * _eras(facts.years)
    tags = TAG_WEIGHT * _principal_rows(label_rows(facts.tags), TAG_DIMENSIONS, seed)
    traits = unit_rows(np.hstack([genres, eras]))
    fame = trust(counts, 20)
    return Portraits(
        vectors=unit_rows(np.hstack([taste * trust(counts, 5), genres, eras, tags])),
        traits=traits,
        character=np.hstack([traits, 0.7 * taste[:, :24] * fame, 2 * tags, 0.5 * fame]),
    )


def prominence(counts: NDArray[Any]) -> Vectors:
    """How much each movie shapes a visitor's idea of its place, from 1 to about 10."""
    return np.asarray(np.sqrt(1 + np.minimum(counts, 100)), np.float32)


def _taste(ratings: Ratings, seed: int) -> Vectors:
    """Unit vectors that are close for movies which the same people like; zero when unrated."""
    stars = ratings.by_movie
    weights = np.full(stars.nnz, 0.1, np.float32)
    weights[stars.data >= 3] = 0.3
    weights[stars.data >= LIKED_STARS] = 1
    matrix: csr_array[np.float32] = csr_array((weights, stars.indices, stars.indptr), stars.shape)
    # Someone who likes thousands of movies says little about any two of them.
    matrix.data *= (matrix.sum(axis=0).clip(0.1) ** -0.15)[stars.indices]
    matrix = scale_rows(unit_length(matrix), np.sqrt(ratings.movie_counts))
    rows = _principal_rows(matrix, TASTE_DIMENSIONS, seed)
    # The strongest directions say little more than that a movie is popular, and with whom.
    return unit_rows(rows / np.linalg.norm(rows, axis=0).clip(1e-3) ** 0.5)


def _eras(years: NDArray[np.int16]) -> Vectors:
    position = np.interp(years, _ERAS, np.arange(len(_ERAS)))
    nearness = np.exp(-np.square(position[:, None] - np.arange(len(_ERAS))) / 1.5)
    return unit_rows(nearness * (years > 0)[:, None])


def _principal_rows(matrix: "csr_array[np.float32]", dimensions: int, seed: int) -> Vectors:
    """The rows' coordinates along the matrix's strongest singular directions, or 0 beyond them."""
    coordinates = np.zeros((matrix.shape[0], dimensions), np.float32)
    if matrix.nnz:
        rows = matrix @ main_directions(matrix, dimensions + 16, np.random.default_rng(seed))
        axes = np.linalg.eigh((rows.T @ rows).astype(np.float64)).eigenvectors
        strongest = axes[:, ::-1][:, :dimensions].astype(np.float32)
        coordinates[:, : strongest.shape[1]] = rows @ strongest
    return coordinates
