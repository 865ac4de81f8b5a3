"""Finds the pairs of movies that are worth comparing, without comparing all with all."""

from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.ratings import LIKED_STARS, Ratings
from recommender.vectors import Vectors, sum_by_group, unit_rows
from somengine.threads import even_bounds, in_parallel

Integers = NDArray[np.integer[Any]]
Pairs = NDArray[np.intp]
"""Two rows: each movie, and below it the movie that it is paired with."""

MOST_LIKERS = 1000
_CLUSTER_SIZE = 150
_SEARCHED = 1500
_BEST_KNOWN_SEARCHED = 500
_GROUP_REACH = 5


def pairs_of(partners: NDArray[Any]) -> Pairs:
    """The pairs in a table that has a row of partners for each movie, padded with -1."""
    movies, ranks = np.nonzero(partners >= 0)
    return np.array([movies, partners[movies, ranks]], np.intp)


def co_liked(
    ratings: Ratings, eligible: NDArray[np.bool_], count: int
) -> tuple[NDArray[np.int32], Vectors]:
    """Each movie's most co-liked among the eligible, padded with -1, and their cosines.

    An even sample of `MOST_LIKERS` stands for those of a movie that has more.
    """
    likers = csr_array(ratings.by_movie >= LIKED_STARS)
    targets = np.flatnonzero(eligible)
    likes = likers[targets].T.tocsr()
    scales = (np.diff(likers.indptr).clip(1) ** -0.5).astype(np.float32)
    partners = np.full((ratings.movie_count, count), -1, np.int32)
    cosines = np.zeros(partners.shape, np.float32)
    bounds = even_bounds(ratings.movie_count)

    def count_share(start: int, stop: int) -> None:
        # Interleaved, since the much liked movies tend to be numbered together.
        movies = np.arange(bounds.index(start), ratings.movie_count, len(bounds) - 1)
        _count_co_likes(
            movies, likers.indptr, likers.indices, likes.indptr, likes.indices,
            targets, scales, partners, cosines,
        )  # fmt: skip

    in_parallel(count_share, bounds)
    return partners, cosines


@njit(cache=True, nogil=True)
def _count_co_likes(
    movies: Integers,
    liker_starts: Integers,
    likers: Integers,
    like_starts: Integers,
    likes: Integers,
    targets: Integers,
    scales: Vectors,
    partners: Integers,
    cosines: Vectors,
) -> None:
    together = np.zeros(len(targets), np.int32)
    for movie in movies:
        total = liker_starts[movie + 1] - liker_starts[movie]
        sampled = min(total, MOST_LIKERS)
        if not sampled:
            continue
        for draw in range(sampled):
            user = likers[liker_starts[movie] + draw * total // sampled]
            for entry in range(like_starts[user], like_starts[user + 1]):
                together[np.uint32(likes[np.uint32(entry)])] += 1
        scale = scales[movie] * total / sampled
        for target in range(len(targets)):
            other = targets[target]
            cosine = np.float32(together[target] * scale * scales[other])
            together[target] = 0
            if cosine > cosines[movie, -1] and other != movie:
                _insert(partners[movie], cosines[movie], other, cosine)


@njit(cache=True, nogil=True)
def _insert(partners: Integers, scores: Vectors, partner: Any, score: np.float32) -> None:
    rank = len(scores) - 1
    while rank and scores[rank - 1] < score:
        partners[rank], scores[rank] = partners[rank - 1], scores[rank - 1]
        rank -= 1
    partners[rank], scores[rank] = partner, score


def nearest(vectors: Vectors, fame: Vectors, count: int) -> NDArray[np.int32]:
    """Each movie's highest in cosine plus `fame`, among nearby clusters and the best known."""
    centres, clusters = _cluster(vectors)
    sizes = np.bincount(clusters, minlength=len(centres))
    members = np.split(np.argsort(clusters, kind="stable"), np.cumsum(sizes)[:-1])
    best_known = np.argsort(-fame, kind="stable")[:_BEST_KNOWN_SEARCHED]
    partners = np.full((len(vectors), count), -1, np.int32)
    scores = np.full(partners.shape, -np.inf, np.float32)

    def search(start: int, stop: int) -> None:
        for cluster in range(start, stop):
            order = np.argsort(-(centres @ centres[cluster]), kind="stable")
            reach = np.searchsorted(np.cumsum(sizes[order]), _SEARCHED) + 1
            nearby = np.concatenate([members[other][:_SEARCHED] for other in order[:reach]])
            others = np.union1d(nearby, best_known)
            likeness = vectors[members[cluster]] @ vectors[others].T + fame[others]
            _keep_best(members[cluster], others, likeness, partners, scores)

    in_parallel(search, even_bounds(len(centres)))
    return partners


@njit(cache=True, nogil=True)
def _keep_best(
    movies: Integers, others: Integers, likeness: Vectors, partners: Integers, scores: Vectors
) -> None:
    for row, movie in enumerate(movies):
        for column, other in enumerate(others):
            if likeness[row, column] > scores[movie, -1] and other != movie:
                _insert(partners[movie], scores[movie], other, likeness[row, column])


def _cluster(vectors: Vectors) -> tuple[Vectors, NDArray[np.intp]]:
    centres = vectors[::_CLUSTER_SIZE]
    blocks = np.array_split(vectors, len(vectors) // 4096 + 1)
    for _ in range(3):
        clusters = np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])
        centres = unit_rows(sum_by_group(vectors, clusters, len(centres)))
    return centres, clusters


def grouped(movies: NDArray[Any], groups: NDArray[Any], order: NDArray[Any]) -> Pairs:
    """Pairs, both ways, each movie with the first of its group in `order` and the next few."""
    ranked = np.lexsort((order[movies], groups))
    movies, groups = movies[ranked], groups[ranked]
    found = [np.array([movies, movies[np.searchsorted(groups, groups)]])]
    for step in range(1, _GROUP_REACH + 1):
        found.append(np.array([movies[step:], movies[:-step]])[:, groups[step:] == groups[:-step]])
    pairs = np.hstack(found).astype(np.intp)
    pairs = pairs[:, pairs[0] != pairs[1]]
    return np.hstack([pairs, pairs[::-1]])
