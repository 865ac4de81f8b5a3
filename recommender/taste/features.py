"""What the sampler knows of users and movies before it looks at any stars."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.directions import main_directions
from recommender.facts import MovieFacts
from recommender.ratings import Ratings
from recommender.taste.content import Vocabulary, era_code
from recommender.vectors import Vectors, scale_rows, trust, unit_length, unit_rows

DIRECTIONS = 96
TAG_DIRECTIONS = 16
MOST_GENRES = 40
COUNT_WEIGHT = 0.7
FACT_WEIGHT = 1.8
KIN_WEIGHT = 3.0
DAMPING = 0.4
LIKE_FACTS = 0.5
LIKE_TRUST = 3


def rated_or_not(stars: "csr_array[np.float32]") -> "csr_array[np.float32]":
    return csr_array((np.ones_like(stars.data), stars.indices, stars.indptr), shape=stars.shape)


@dataclass(frozen=True)
class UserFeatures:
    """A user's features are the summed `marks` of their movies over √count, and their log count.

    Marks average zero, so that someone with no ratings looks like anyone.
    """

    marks: Vectors
    least_count: float
    rows: Vectors

    @classmethod
    def of(cls, ratings: Ratings, random: np.random.Generator) -> Self:
        counts = ratings.user_counts[ratings.user_counts > 0]
        rated = scale_rows(rated_or_not(ratings.by_user), ratings.user_counts.clip(1) ** -0.5)
        marks = main_directions(rated, DIRECTIONS, random, passes=1)
        marks -= ratings.movie_counts.astype(np.float32) @ marks / max(len(ratings), 1)
        # A trend in the count is not followed below the counts that it was learnt from.
        least = float(np.quantile(counts, 0.05)) if len(counts) else 1.0
        activity = COUNT_WEIGHT * np.log(counts.clip(least) / least)
        rows = np.column_stack([(rated @ marks)[ratings.user_counts > 0], activity])
        return cls(marks, least, rows.astype(np.float32))


def audiences(ratings: Ratings, random: np.random.Generator, size: int = DIRECTIONS) -> Vectors:
    """Who rated each movie, in short. Those who rate everything say less about it."""
    rated = rated_or_not(ratings.by_movie)
    rated.data *= (ratings.user_counts.clip(1) ** -DAMPING).astype(np.float32)[rated.indices]
    rated = unit_length(rated)
    return np.asarray(rated @ main_directions(rated, size, random, passes=1))


def descriptions(facts: MovieFacts, random: np.random.Generator) -> Vectors:
    genres = Vocabulary.of(facts.genres, MOST_GENRES).encode(facts.genres).toarray()
    parts = [genres, era_code(facts.years)]
    if facts.tags.names:
        tags = Vocabulary.of(facts.tags).encode(facts.tags)
        parts.append(tags @ main_directions(tags, TAG_DIRECTIONS, random))
    return np.hstack(parts, dtype=np.float32)


def likeness(audience: Vectors, described: Vectors, counts: NDArray[np.intp]) -> Vectors:
    """Unit vectors of audience and facts. An audience of a few says little."""
    known = unit_rows(audience) * trust(counts, LIKE_TRUST)[:, None]
    return unit_rows(np.hstack([known, LIKE_FACTS * described]))


def condensed(likeness: Vectors, counts: NDArray[np.intp], size: int) -> Vectors:
    """The `size` directions in which movies differ most, well-known ones above all."""
    centred = likeness - likeness.sum(axis=0) / max(len(likeness), 1)
    weighted = centred * np.sqrt(counts + 0.1, dtype=np.float32)[:, None]
    return np.asarray(centred @ np.linalg.eigh(centred.T @ weighted)[1][:, -size:])


def movie_features(
    scores: "csr_array[np.float32]",
    audience: Vectors,
    described: Vectors,
    kin: "list[csr_array[np.float32]]",
) -> Vectors:
    """`scores` are centred stars, movies by users. Each kind of `kin` lends its reputation."""
    counts = np.diff(scores.indptr)
    quality = scores.sum(axis=1) / (counts + 3)
    reputations = [links @ quality / (links @ trust(counts, 3) + 0.5) for links in kin]
    columns = [audience, FACT_WEIGHT * described, COUNT_WEIGHT * np.log1p(counts)]
    return np.column_stack([*columns, KIN_WEIGHT * np.transpose(reputations)]).astype(np.float32)
