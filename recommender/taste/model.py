"""Folds a person's ratings into the trained model, and explains each prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from recommender.facts import MovieFacts
from recommender.ratings import HIGHEST_STARS, LOWEST_STARS, Profile
from recommender.taste.content import ContentRegression

# A rating this many noise variances off what the others suggest counts for 1 / √2.
OUTLIER_VARIANCES = 1.5
KIN_CAUTION = 1.3
DIRECTOR_WEIGHT = 0.25
NOISE_PRIOR_RATINGS = 8
INTERVAL_SPREADS = 1.35


@dataclass(frozen=True)
class Prediction:
    """`baseline + effects.sum() + clipping == stars`, with an effect for each rated movie.

    `baseline` is the prediction for someone with no ratings; `low` to `high` is the 80% interval.
    """

    stars: float
    low: float
    high: float
    baseline: float
    effects: NDArray[np.float64]
    clipping: float


@dataclass(frozen=True)
class TasteModel:
    """A person's stars are a movie's baseline, plus its traits times the person's leanings.

    The first trait carries the person's bias. Then come the traits learnt from stars, as many as
    `hints` covers, and last those read from the movie's audience and facts.
    """

    scale: list[float]
    baselines: NDArray[np.float32]
    traits: NDArray[np.float32]
    blurs: NDArray[np.float32]
    """The variance of each of a movie's learnt traits."""
    doubts: NDArray[np.float32]
    """The variance that a movie's own uncertainty adds to a prediction."""
    hints: NDArray[np.float32]
    """How having rated a movie at all, whatever the stars, moves the leanings."""
    activity_hint: NDArray[np.float32]
    """How the leanings move with the log of a person's count, from `least_count` up."""
    least_count: float
    kin: "csr_array[np.float32]"
    """How far what the traits miss about one movie carries over to another."""
    directors: "csr_array[np.float32]"
    """Makes a movie that is added later kin to its director's others."""
    noise: float
    content: ContentRegression
    """Guesses the baseline and the traits of a movie that has no ratings."""
    unrated_doubt: float

    @property
    def star(self) -> float:
        """The size of one star on this model's scale."""
        return star_size(self.scale)

    def fold_in(self, profile: Profile) -> "Taste":
        return Taste(self, profile)


class Taste:
    """One person's predicted stars."""

    def __init__(self, model: TasteModel, profile: Profile) -> None:
        self.model = model
        self.profile = profile
        movies, count = profile.movies, max(len(profile), 1)
        self._traits = model.traits.take(movies, axis=0)
        self._surprises = profile.stars - model.baselines[movies].astype(np.float64)
        # Each rating's hint is its movie's, damped, and an equal share of the activity's.
        self._hints, self._damping = model.hints.take(movies, axis=0), count**-0.5
        self._activity_share = model.activity_hint * log(max(count / model.least_count, 1)) / count
        self._hinted = np.full(len(movies), self._damping, np.float32) @ self._hints
        self._hinted += len(movies) * self._activity_share

        self._fit(np.ones(len(movies)), self._traits)
        credit = (1 + self._misses**2 / (OUTLIER_VARIANCES * self._own_noise())) ** -0.5
        credit *= count / credit.sum().clip(1e-9)
        self._fit(credit, self._traits * _single(np.sqrt(credit))[:, None])

    def _fit(self, credit: NDArray[np.float64], credited: NDArray[np.float32]) -> None:
        """The Bayesian regression of the person's surprises on the traits of what they rated.

        `credited` holds those traits, times the root of each rating's credit.
        """
        learnt = len(self._hinted)
        self._weights = credit / self.model.noise
        # Blurred traits are partly fitted to this person's own stars, and must teach less.
        ridge = np.ones(self._traits.shape[1])
        ridge[1:learnt] += self._weights @ self.model.blurs.take(self.profile.movies)
        self._precision = credited.T @ credited / self.model.noise + np.diag(ridge)
        evidence = _single(self._weights * self._surprises) @ self._traits
        evidence[:learnt] += self._hinted
        self._leanings = np.linalg.solve(self._precision, evidence)
        self._misses = self._surprises - self._traits @ _single(self._leanings)

    @cached_property
    def _carried(self) -> NDArray[np.float64]:
        """What the misses at its kin add to each movie."""
        kin = self.model.kin[self.profile.movies]
        misses = np.repeat(self._misses, np.diff(kin.indptr))
        carried = np.bincount(kin.indices, kin.data * misses, kin.shape[1])
        return carried / (np.bincount(kin.indices, kin.data, kin.shape[1]) + KIN_CAUTION)

    def stars(self, movies: ArrayLike | None = None) -> NDArray[np.float32]:
        """Predicted stars for the given movies, or for all."""
        rows = slice(None) if movies is None else np.asarray(movies, np.intp)
        start = self.model.baselines[rows] + self._carried[rows]
        return self._stars(_single(start), self.model.traits[rows])

    def explain(self, movie: int) -> Prediction:
        model = self.model
        # Kinship runs both ways, so the movie's own row tells which ratings are its kin.
        row, closeness = slice(*model.kin.indptr[movie : movie + 2]), np.zeros(len(model.baselines))
        closeness[model.kin.indices[row]] = model.kin.data[row]
        shares = closeness[self.profile.movies]
        shares /= shares.sum() + KIN_CAUTION
        return self._explain(
            model.baselines[movie], model.traits[movie], model.doubts[movie], shares
        )

    def stars_of_new(self, facts: MovieFacts) -> NDArray[np.float32]:
        """Predicted stars for movies that were added after training."""
        guesses = self.model.content.guess(facts)
        carried = self._misses @ self._shares_of_new(facts)
        start = self._clipped(guesses[:, 0]) + carried
        return self._stars(_single(start), guesses[:, 1:])

    def explain_new(self, facts: MovieFacts, row: int) -> Prediction:
        guess = self.model.content.guess(facts)[row]
        baseline = self._clipped(guess)[0]
        shares = self._shares_of_new(facts)[:, [row]].toarray().ravel()
        return self._explain(baseline, guess[1:], self.model.unrated_doubt, shares)

    def _shares_of_new(self, facts: MovieFacts) -> "csr_array[np.float64]":
        """How much of each rating's miss (a row) carries over to each new movie (a column)."""
        directors = self.model.content.code.directors.encode(facts.directors)
        links = DIRECTOR_WEIGHT * (self.model.directors[self.profile.movies] @ directors.T).sign()
        return csr_array(links.multiply(1 / (links.sum(axis=0) + KIN_CAUTION)))

    def _stars(
        self, start: NDArray[np.float32], traits: NDArray[np.float32]
    ) -> NDArray[np.float32]:
        return self._clipped(start + traits @ _single(self._leanings))

    def _clipped(self, stars: NDArray[np.floating]) -> NDArray[np.float32]:
        lowest, highest = self.model.scale
        return np.asarray(stars.clip(lowest, highest), np.float32)

    def _explain(
        self,
        baseline: float,
        traits: NDArray[np.float32],
        doubt: float,
        shares: NDArray[np.float64],
    ) -> Prediction:
        """A rating's effect is its surprise times its pull on this movie, plus its hint.

        `shares` of the surprises carry over directly, in place of as much of the traits.
        """
        lowest, highest = self.model.scale
        remaining = traits - _single(shares) @ self._traits
        reach = _single(np.linalg.solve(self._precision, remaining))
        pulls = shares + self._weights * (self._traits @ reach)
        learnt = reach[: len(self._hinted)]
        hinted = self._damping * (self._hints @ learnt) + self._activity_share @ learnt
        effects = pulls * self._surprises + hinted
        unclipped = float(baseline + effects.sum())
        stars = min(max(unclipped, lowest), highest)
        variance = self._own_noise() * (1 + doubt / self.model.noise)
        margin = INTERVAL_SPREADS * float(np.sqrt(variance + reach @ remaining))
        low, high = max(stars - margin, lowest), min(stars + margin, highest)
        return Prediction(stars, low, high, float(baseline), effects, stars - unclipped)

    def _own_noise(self) -> float:
        assumed = NOISE_PRIOR_RATINGS * self.model.noise
        return float(self._misses @ self._misses + assumed) / (
            len(self.profile) + NOISE_PRIOR_RATINGS
        )


def star_size(scale: Sequence[float]) -> float:
    return (scale[1] - scale[0]) / (HIGHEST_STARS - LOWEST_STARS) or 1.0


def _single(values: NDArray[np.floating]) -> NDArray[np.float32]:
    """A product with doubles would first copy the whole of the other factor."""
    return values.astype(np.float32)
