"""Turns what is known about movies into numbers that models can regress on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array, hstack

from recommender.facts import Labels, MovieFacts
from recommender.vectors import unit_length

ERAS = np.array([1930, 1945, 1960, 1970, 1980, 1988, 1994, 1999, 2005, 2012, 2020, 2030])
MOST_LABELS = 20_000
RIDGE_STEPS = 30


def era_code(years: NDArray[np.int16]) -> NDArray[np.float32]:
    """Each year shared between its two nearest eras; all zero when it is unknown."""
    shares = np.stack([np.interp(years, ERAS, era) for era in np.eye(len(ERAS))], axis=1)
    return np.asarray(shares * (years > 0)[:, None], np.float32)


@dataclass(frozen=True)
class Vocabulary:
    """The labels of one kind that a model knows, so that later movies match by name."""

    names: list[str]

    @classmethod
    def of(cls, labels: Labels, most: int = MOST_LABELS) -> Self:
        uses = np.bincount(labels.counts.indices, minlength=len(labels.names))
        commonest = np.sort(np.argsort(-uses, kind="stable")[:most])
        return cls([labels.names[column] for column in commonest])

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def encode(self, labels: Labels) -> "csr_array[np.float32]":
        """A row of unit length a movie. Unknown labels are left out."""
        known = [row for row, name in enumerate(labels.names) if name in self.columns]
        columns = [self.columns[labels.names[row]] for row in known]
        renaming: csr_array[np.float32] = csr_array(
            (np.ones(len(known), np.float32), (np.array(known, int), np.array(columns, int))),
            shape=(len(labels.names), len(self.names)),
        )
        return unit_length(labels.counts.sqrt() @ renaming)


@dataclass(frozen=True)
class ContentCode:
    genres: Vocabulary
    directors: Vocabulary
    tags: Vocabulary

    @classmethod
    def of(cls, facts: MovieFacts) -> Self:
        return cls(*map(Vocabulary.of, (facts.genres, facts.directors, facts.tags)))

    def encode(self, facts: MovieFacts) -> "csr_array[np.float32]":
        parts = [
            csr_array(era_code(facts.years)),
            self.genres.encode(facts.genres),
            self.directors.encode(facts.directors),
            self.tags.encode(facts.tags),
        ]
        return csr_array(hstack(parts, format="csr"), dtype=np.float32)


@dataclass(frozen=True)
class ContentRegression:
    """Guesses a movie's vector from its genres, year, directors and tags."""

    code: ContentCode
    centre: NDArray[np.float32]
    slopes: NDArray[np.float32]

    @classmethod
    def fit(
        cls,
        facts: MovieFacts,
        vectors: NDArray[np.float32],
        weights: NDArray[np.float32],
        ridge: float,
    ) -> Self:
        code = ContentCode.of(facts)
        centre = (weights @ vectors / max(weights.sum(), 1e-9)).astype(np.float32)
        return cls(code, centre, _solve_ridge(code.encode(facts), vectors - centre, weights, ridge))

    def guess(self, facts: MovieFacts) -> NDArray[np.float32]:
        return np.asarray(self.centre + self.code.encode(facts) @ self.slopes)


def _solve_ridge(
    features: "csr_array[np.float32]",
    targets: NDArray[np.float32],
    weights: NDArray[np.float32],
    ridge: float,
) -> NDArray[np.float32]:
    """Preconditioned conjugate gradients on all targets at once; SciPy's take one at a time."""
    weighted = csr_array(features.T @ diags_array(weights))
    diagonal = (weights @ features.power(2) + ridge)[:, None]
    remainder = weighted @ targets
    slopes = np.zeros_like(remainder)
    direction = remainder / diagonal
    size = (remainder * direction).sum(axis=0)
    for _ in range(RIDGE_STEPS):
        # Tags by tags would be nearly dense, so that product is never formed.
        image = weighted @ (features @ direction) + ridge * direction
        step = size / ((direction * image).sum(axis=0) + 1e-20)
        slopes += step * direction
        remainder -= step * image
        previous, size = size, (remainder**2 / diagonal).sum(axis=0)
        direction = remainder / diagonal + size / (previous + 1e-20) * direction
    return np.asarray(slopes, np.float32)
