"""Trains the member map."""

import math

import numpy as np
from scipy.sparse import csr_array

from recommender.maps.member_map import MIN_RATINGS_FOR_A_PLACE, MemberMap, TasteSpace, surprises
from recommender.maps.portraits import TASTE_DIMENSIONS
from recommender.maps.relief import relief
from recommender.ratings import Ratings
from recommender.vectors import Vectors, unit_rows
from somengine import quantization_error, topographic_error, train_batch

LARGEST_SIDE = 20
DIMENSIONS = 8
"""For each of what people watch and what they like. A flat map could not keep more in order."""
SEEN_WEIGHT = 0.4
FEWEST_PEOPLE = 100
MOST_PEOPLE = 10_000
FEWEST_RATERS = 3
"""A figure that rests on fewer would give away their ratings."""


def train_member_map(ratings: Ratings, movie_vectors: Vectors, seed: int) -> MemberMap:
    counts = ratings.movie_counts
    placed = np.flatnonzero(ratings.user_counts >= MIN_RATINGS_FOR_A_PLACE)
    people = ratings.by_user[np.random.default_rng(seed).permutation(placed)[:MOST_PEOPLE]]
    means = _movie_means(ratings)
    movies = movie_vectors.copy()
    movies[counts < FEWEST_RATERS, :TASTE_DIMENSIONS] = 0
    movies = unit_rows(movies)
    weights = (counts + 0.1) / (counts + 0.1).sum()
    movies -= weights @ movies

    # A small club is padded with a fan of each best-known movie. Its map then has room for tastes
    # that no member has yet, and no node is a copy of one member.
    favourites = np.argsort(-counts, kind="stable")[: max(0, FEWEST_PEOPLE - len(placed))]

    def basis(marks: "csr_array[np.float32]") -> Vectors:
        """The movies along the directions in which people's marks differ most."""
        spread = unit_rows(np.vstack([marks @ movies, movies[favourites]]))
        along = movies @ np.linalg.eigh(spread.T @ spread).eigenvectors[:, -DIMENSIONS:]
        return np.asarray(along / max(1e-6, np.sqrt((weights @ along**2).sum())), np.float32)

    space = TasteSpace(means, SEEN_WEIGHT * basis(people.sign()), basis(surprises(people, means)))
    fans = unit_rows(np.hstack([space.seen[favourites], SEEN_WEIGHT * space.liked[favourites]]))
    vectors = np.vstack([space.vectors(people), fans])
    if not len(vectors):
        vectors = np.zeros((1, 2 * DIMENSIONS), np.float32)
    side = min(LARGEST_SIDE, max(2, math.isqrt(len(vectors) // 2)))
    som = train_batch(vectors, side, side, seed=seed, radii=np.geomspace(max(1, side / 3), 1, 20))
    errors = quantization_error(som, vectors), topographic_error(som, vectors)
    return MemberMap(side, side, som.codebook, space, relief(som), *errors)


def _movie_means(ratings: Ratings) -> Vectors:
    """Shrunk towards the mean of all ratings."""
    counts, totals = ratings.movie_counts, ratings.by_movie.sum(axis=1, dtype=np.float64)
    overall = (totals.sum() + 3.5) / (counts.sum() + 1)
    means = np.where(counts >= FEWEST_RATERS, (totals + 5 * overall) / (counts + 5), overall)
    return np.asarray(means, np.float32)
