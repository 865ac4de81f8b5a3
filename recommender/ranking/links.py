"""How much having rated one well-known movie says about wanting another."""

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import lapack
from scipy.sparse import coo_array, csr_array

from recommender.ranking.kernels import add_pairs
from recommender.ranking.model import stars_of
from recommender.ratings import LIKED_STARS, Ratings
from recommender.vectors import no_links
from somengine.threads import core_count, in_parallel

Square = NDArray[np.float32]

MOST_LINKED = 6000
ALWAYS_LINKED = 1500
LEAST_RATINGS = 8
LINKS_A_MOVIE = 500
WINDOW = 25
TOGETHER_RIDGE = 250
NEARBY_RIDGE = 150
POPULARITY_RIDGE = 0.5
NEARBY_WEIGHT = 0.8
RARITY_POWER = 0.15


def learn_links(ratings: Ratings) -> "csr_array[np.float32]":
    """EASE twice over: on whole histories, and on movies that were rated one soon after another.

    Only the most rated movies take part, and each keeps only its strongest links.
    """
    counts = ratings.movie_counts
    shape = (len(counts), len(counts))
    size = np.clip((counts >= LEAST_RATINGS).sum(), ALWAYS_LINKED, MOST_LINKED)
    linked = np.argsort(-counts, kind="stable")[: min(size, np.count_nonzero(counts))]
    if not len(linked):
        return no_links(len(counts))
    together, nearby, squares = _count_pairs(ratings, linked)
    weights = _ease(together, squares, TOGETHER_RIDGE)
    weights += NEARBY_WEIGHT * _ease(nearby, squares, NEARBY_RIDGE)
    # Having rated a little-known movie says more about a person.
    weights *= (4 * counts[linked, None] / counts.max() + 0.04) ** -RARITY_POWER
    kept = min(LINKS_A_MOVIE, len(linked))
    columns = np.concatenate([np.argpartition(abs(row), -kept)[-kept:].copy() for row in weights])
    rows = np.arange(len(linked)).repeat(kept)
    linked = linked.astype(np.int32)
    return csr_array((weights[rows, columns], (linked[rows], linked[columns])), shape=shape)


def _count_pairs(
    ratings: Ratings, linked: NDArray[np.intp]
) -> tuple[Square, Square, NDArray[np.float32]]:
    """Products of strengths over all pairs and over nearby ones, and each movie's own squares."""
    numbers = np.full(ratings.movie_count, -1, np.int32)
    numbers[linked] = np.arange(len(linked))
    places = np.flatnonzero(numbers[ratings.movies[ratings.history]] >= 0).astype(np.int32)
    chosen = ratings.history[places]
    users, movies = ratings.users[chosen], numbers[ratings.movies[chosen]]
    strengths = stars_of(ratings.stars[chosen], ratings.scale) / LIKED_STARS
    user_starts = np.searchsorted(users, np.arange(ratings.user_count + 1, dtype=np.int32))
    entries = np.arange(len(movies), dtype=np.int32)
    by_movie = coo_array((strengths, (movies, entries)), (len(linked), len(movies))).tocsr()

    work = np.bincount(movies, user_starts[users + 1] - entries).cumsum()
    cuts = np.searchsorted(work, np.linspace(0, work[-1], core_count() + 1)[1:-1])
    together, nearby = np.zeros((2, len(linked), len(linked)), np.float32)
    index = (by_movie.indptr.astype(np.int64), by_movie.indices.astype(np.int64), user_starts)
    given = (*index, users, movies.view(np.uint32), strengths, places, WINDOW)
    in_parallel(
        lambda first, last: add_pairs(*given, together, nearby, first, last),
        sorted({0, *cuts.tolist(), len(linked)}),
    )
    return together, nearby, by_movie.power(2).sum(axis=1)


def _ease(one_way: Square, squares: NDArray[np.float32], ridge: float) -> Square:
    """Regresses each movie on all the others (Steck's EASE), with more ridge for the popular."""
    gram = one_way + one_way.T
    np.fill_diagonal(gram, (1 + POPULARITY_RIDGE) * squares + ridge)
    factor, _ = lapack.spotrf(gram.T, overwrite_a=True)
    upper, _ = lapack.spotri(factor, overwrite_c=True)
    weights: Square = np.add(upper, upper.T, out=one_way)
    weights /= -upper.diagonal()
    np.fill_diagonal(weights, 0)
    return weights
