"""Links movies so alike that a surprise at one carries over to the other."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.facts import MovieFacts
from recommender.taste.model import DIRECTOR_WEIGHT
from recommender.taste.series import opening_words
from recommender.vectors import Vectors, no_links

REACH = 10
NEIGHBOURS = 20
MOST_WITH_NEIGHBOURS = 2500
LEAST_RATINGS = 5
WEAKEST = 0.01
TITLE_WEIGHT = 2.0
NEIGHBOUR_WEIGHT = 0.4

Pairs = tuple[NDArray[np.intp], NDArray[np.intp]]


def title_links(facts: MovieFacts, likeness: Vectors) -> "csr_array[np.float32]":
    """A shared first word may be chance, so it counts as far as the movies are otherwise alike."""
    openings = opening_words(facts.titles)
    named = [movie for movie, words in enumerate(openings) if words]
    movies = np.array(sorted(named, key=openings.__getitem__), np.intp)
    first, second = _within_groups(movies, np.array([openings[movie][0] for movie in movies]))
    cosines = np.einsum("ij,ij->i", likeness[first], likeness[second])
    return _both_ways((first, second), TITLE_WEIGHT * cosines**3, len(facts))


def director_links(facts: MovieFacts) -> "csr_array[np.float32]":
    movies, directors = facts.directors.counts.nonzero()
    order = np.lexsort(np.stack([facts.years[movies], directors]))
    pairs = _within_groups(movies[order].astype(np.intp), directors[order])
    links = _both_ways(pairs, np.ones(len(pairs[0]), np.float32), len(facts))
    # Two brothers who direct together are no stronger a tie than one director.
    links.data[:] = DIRECTOR_WEIGHT
    return links


def neighbour_links(likeness: Vectors, counts: NDArray[np.intp]) -> "csr_array[np.float32]":
    """Each well-known movie's most alike."""
    known = np.argsort(-counts, kind="stable")[:MOST_WITH_NEIGHBOURS]
    known = known[counts[known] >= LEAST_RATINGS]
    if len(known) <= NEIGHBOURS:
        return no_links(len(counts))
    cosines = likeness[known] @ likeness[known].T
    np.fill_diagonal(cosines, 0)
    second = np.argpartition(cosines, -NEIGHBOURS, axis=1)[:, -NEIGHBOURS:].ravel()
    first = np.arange(len(known)).repeat(NEIGHBOURS)
    weights = NEIGHBOUR_WEIGHT / 2 * cosines[first, second].clip(0) ** 8
    return _both_ways((known[first], known[second]), weights, len(counts))


def _within_groups(movies: NDArray[np.intp], groups: NDArray[np.generic]) -> Pairs:
    """Pairs of one group that stand near each other, so that a huge group costs no more."""
    steps = range(1, REACH + 1)
    places = [np.flatnonzero(groups[step:] == groups[:-step]) for step in steps]
    partners = [place + step for place, step in zip(places, steps, strict=True)]
    return movies[np.concatenate(places)], movies[np.concatenate(partners)]


def _both_ways(pairs: Pairs, weights: Vectors, movie_count: int) -> "csr_array[np.float32]":
    kept = weights > WEAKEST
    first, second = (movies[kept].astype(np.int32) for movies in pairs)
    links = csr_array((weights[kept], (first, second)), shape=(movie_count, movie_count))
    both: csr_array[np.float32] = links + links.T.tocsr()
    return both
