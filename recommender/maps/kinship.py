"""Judges how closely movies are related."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.facts import Labels, MovieFacts
from recommender.maps.candidates import Pairs, co_liked, grouped, nearest, pairs_of
from recommender.maps.movie_map import KIN_COUNT, WELL_KNOWN_RATINGS
from recommender.maps.series import TitleKeys
from recommender.ratings import Ratings
from recommender.vectors import Vectors, label_rows, trust

CO_LIKED_COUNT = 10
FAME_BONUS = 0.1
CO_LIKED_BONUS = 0.25
GENRE_BONUS = 0.15
TAG_BONUS = 0.2
DIRECTOR_BONUS = 0.15
SERIES_BONUS = 0.6
_BLOCK_PAIRS = 1 << 13


@dataclass(frozen=True)
class Kinship:
    """`kin` and `co_liked` have a row for each movie, best first and padded with -1."""

    kin: NDArray[np.int32]
    co_liked: NDArray[np.int32]
    series: Pairs


def find_kinship(ratings: Ratings, facts: MovieFacts, keys: TitleKeys, vectors: Vectors) -> Kinship:
    counts = ratings.movie_counts
    size = len(counts)
    fame = FAME_BONUS * trust(counts, WELL_KNOWN_RATINGS)
    genres = label_rows(facts.genres)
    partners, cosines = co_liked(ratings, counts >= WELL_KNOWN_RATINGS, CO_LIKED_COUNT)
    liked = pairs_of(partners)
    series = _series(keys, counts, facts.years, genres, vectors)
    likeliest = [
        pairs_of(nearest(vectors, fame, 2 * KIN_COUNT)),
        liked,
        series,
        _sharing(facts.directors, counts),
        _sharing(facts.tags, counts),
    ]
    codes = np.unique(np.concatenate([pairs[0] * size + pairs[1] for pairs in likeliest]))
    pairs = np.array(np.divmod(codes, size))

    scores = _dense_likeness(vectors, pairs) + fame[pairs[1]]
    scores += GENRE_BONUS * _likeness(genres, pairs)
    scores += TAG_BONUS * _likeness(label_rows(facts.tags), pairs)
    scores += DIRECTOR_BONUS * _likeness(label_rows(facts.directors), pairs)
    evidence = cosines[partners >= 0] * trust(counts, WELL_KNOWN_RATINGS)[liked[0]]
    scores[np.searchsorted(codes, liked[0] * size + liked[1])] += CO_LIKED_BONUS * evidence
    scores[np.searchsorted(codes, series[0] * size + series[1])] += SERIES_BONUS
    return Kinship(_best(pairs, scores, size), partners, series)


def _series(
    keys: TitleKeys,
    counts: NDArray[np.intp],
    years: NDArray[np.int16],
    genres: "csr_array[np.float32]",
    vectors: Vectors,
) -> Pairs:
    """The less that two titles share, the more alike the movies must be in other ways."""

    def sharing(fingerprints: NDArray[np.uint32], most: int) -> Pairs:
        movies = np.nonzero(fingerprints)[0]
        _, groups, sizes = np.unique(
            fingerprints[fingerprints > 0], return_inverse=True, return_counts=True
        )
        rare = sizes[groups] <= most
        return grouped(movies[rare], groups[rare], -counts)

    def alike(pairs: Pairs, in_genre: float, overall: float) -> Pairs:
        passes = _likeness(genres, pairs) >= in_genre
        return pairs[:, passes & (_dense_likeness(vectors, pairs) >= overall)]

    stems = sharing(keys.stems, len(counts))
    # Of plain namesakes, only the best known is likely to be the one that has sequels.
    plain = ~keys.instalments[stems]
    outdone = stems[0, plain.all(axis=0) & (counts[stems[0]] < counts[stems[1]])]
    numbered = stems[:, ~plain.all(axis=0) & ~np.isin(stems, outdone).any(axis=0)]
    unlabelled = (np.diff(genres.indptr) == 0)[numbered].any(axis=0)
    words = sharing(keys.first_words * (counts >= 10), keys.rare_count)
    # As "The Matrix Reloaded" extends "The Matrix".
    extended = (keys.phrases[words, 0] == 0) & (years[words] < years[words[::-1]])
    extended &= keys.stems[words[0]] != keys.stems[words[1]]
    found = [
        numbered[:, unlabelled | (_likeness(genres, numbered) >= 0.15)],
        alike(sharing(keys.phrases, 3 * keys.rare_count), 0.6, 0.45),
        alike(words[:, extended.any(axis=0)], 0.65, 0.3),
        alike(words, 0.7, 0.72),
    ]
    return np.unique(np.hstack(found), axis=1)


def _sharing(labels: Labels, counts: NDArray[np.intp]) -> Pairs:
    """Pairs of movies that have the same label as their most telling one."""
    rows = label_rows(labels)
    movies = np.repeat(np.arange(len(counts)), np.diff(rows.indptr))
    shared = np.bincount(rows.indices, minlength=len(labels.names))[rows.indices] > 1
    order = np.flatnonzero(shared)[np.lexsort((-rows.data[shared], movies[shared]))]
    chosen = order[np.unique(movies[order], return_index=True)[1]]
    return grouped(movies[chosen], rows.indices[chosen], -counts)


def _blocks(pairs: Pairs) -> list[Pairs]:
    return np.array_split(pairs, pairs.shape[1] // _BLOCK_PAIRS + 1, axis=1)


def _dense_likeness(vectors: Vectors, pairs: Pairs) -> NDArray[Any]:
    return np.concatenate([np.vecdot(vectors[a], vectors[b]) for a, b in _blocks(pairs)])


def _likeness(rows: "csr_array[np.float32]", pairs: Pairs) -> NDArray[Any]:
    return np.concatenate([rows[a].multiply(rows[b]).sum(axis=1) for a, b in _blocks(pairs)])


def _best(pairs: Pairs, scores: NDArray[Any], size: int) -> NDArray[np.int32]:
    movies, others = pairs[:, np.lexsort((-scores, pairs[0]))]
    ranks = np.arange(len(movies)) - np.searchsorted(movies, movies)
    kin = np.full((size, KIN_COUNT), -1, np.int32)
    kept = ranks < KIN_COUNT
    kin[movies[kept], ranks[kept]] = others[kept]
    return kin
