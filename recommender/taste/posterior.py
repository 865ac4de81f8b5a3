"""Runs the sampler, and boils its draws down to one vector a movie."""

from dataclasses import dataclass

import numpy as np

from recommender.progress import Progress
from recommender.taste.sampling import FACTORS, OVERSHOOT, Side
from recommender.vectors import Vectors

GENTLE_SWEEPS = 3
DROPPED_SWEEPS = 16
STRETCHES = 16
STRETCH_SWEEPS = 5
# With millions of ratings the posterior is narrow, and fewer draws describe it.
MANY_RATINGS = 2_000_000
STRETCH_SWEEPS_FOR_MANY = 2
LEARNT_TRAITS = 28
USUAL_BIAS_SPREAD = 0.4
USUAL_NOISE = 0.8


@dataclass(frozen=True)
class Posterior:
    """Traits are scaled so that a user's leanings have unit variance around their prior mean.

    The first trait is the same for all movies: it carries the user's bias.
    """

    biases: Vectors
    traits: Vectors
    blurs: Vectors
    """The variance, a factor, of each movie's draws around its traits."""
    intercept: Vectors
    slopes: Vectors
    """With `intercept`, these turn a user's features into the prior mean of their leanings."""
    bias_spread: float
    noise: float


def bare_prior(feature_count: int) -> Posterior:
    """What is assumed of stars when nobody has given any."""
    traits = np.zeros((0, 1 + LEARNT_TRAITS), np.float32)
    slopes = np.zeros((1 + feature_count, 1 + LEARNT_TRAITS), np.float32)
    return Posterior(
        traits[:, 0], traits, traits[:, 0], slopes[0], slopes[1:], USUAL_BIAS_SPREAD, USUAL_NOISE
    )


def sample_posterior(users: Side, movies: Side, progress: Progress) -> Posterior:
    """Factors turn slowly as the chain runs, so draws are averaged only within short stretches."""
    length = STRETCH_SWEEPS if len(users.scores) < MANY_RATINGS else STRETCH_SWEEPS_FOR_MANY
    for sweep in range(DROPPED_SWEEPS):
        _sweep(users, movies, 1 if sweep < GENTLE_SWEEPS else OVERSHOOT)
    vectors = np.zeros((STRETCHES, *movies.vectors.shape), np.float32)
    priors = np.zeros((STRETCHES, 1 + len(users.slopes), 1 + FACTORS), np.float32)
    squares = np.zeros(len(movies.vectors), np.float32)
    biases = np.zeros_like(squares)
    bias_spread = noise = 0.0
    for stretch in range(STRETCHES):
        progress(stretch / STRETCHES)
        for _ in range(length):
            _sweep(users, movies, OVERSHOOT)
            spreads = users.precisions**-0.5
            scaled = movies.vectors * spreads
            vectors[stretch] += scaled
            priors[stretch] += np.vstack(users.regression()) / spreads
            squares += np.einsum("ij,ij->i", scaled[:, 1:], scaled[:, 1:])
            biases += movies.vectors[:, 0]
            bias_spread += float(spreads[0])
            noise += 1 / float(users.sharpness.mean() * movies.sharpness.mean())

    draws = STRETCHES * length
    shrink = np.float32(length * np.sqrt(STRETCHES))
    stack = np.hstack(list(vectors[:, :, 1:])) / shrink
    axes = np.linalg.eigh(stack.T @ stack)[1][:, -LEARNT_TRAITS:]
    traits = stack @ axes
    prior = np.column_stack(
        [priors[:, :, 0].sum(axis=0) / draws, np.hstack(list(priors[:, :, 1:])) @ axes / shrink]
    )
    return Posterior(
        biases=biases / np.float32(draws),
        traits=np.column_stack([np.full_like(biases, bias_spread / draws), traits]),
        blurs=(squares / draws - (traits**2).sum(axis=1)).clip(0) / FACTORS,
        intercept=prior[0],
        slopes=prior[1:],
        bias_spread=bias_spread / draws,
        noise=noise / draws,
    )


def _sweep(users: Side, movies: Side, overshoot: float) -> None:
    users.draw(movies, overshoot)
    movies.draw(users, overshoot)
