"""Trains the taste model."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from recommender.facts import MovieFacts
from recommender.progress import Progress, ignore_progress, part_of
from recommender.ratings import Ratings
from recommender.taste import features, kin
from recommender.taste.content import ContentRegression
from recommender.taste.model import TasteModel, star_size
from recommender.taste.posterior import Posterior, bare_prior, sample_posterior
from recommender.taste.sampling import FACTORS, Side
from recommender.vectors import Vectors

USER_NOISE_SHAPE = 4
MOVIE_NOISE_SHAPE = 30
PLAIN_TRAITS = 35
PLAIN_SPREAD = 0.25
CONTENT_RIDGE = 5


def train_taste(
    ratings: Ratings, facts: MovieFacts, *, seed: int = 0, progress: Progress = ignore_progress
) -> TasteModel:
    random = np.random.default_rng(seed)
    counts, scale = ratings.movie_counts, [float(end) for end in ratings.scale]
    star = star_size(scale)
    # One imagined rating, two thirds up the scale, stands in where there are no others.
    mean = float(ratings.stars.sum(dtype=float) + scale[0] + 3 * star) / (len(ratings) + 1)
    scores = ratings.by_movie.copy()
    scores.data -= mean
    scores.data /= star

    with threadpool_limits(1):
        users = features.UserFeatures.of(ratings, random)
        audience = features.audiences(ratings, random)
        described = features.descriptions(facts, random)
        likeness = features.likeness(audience, described, counts)
        links = [kin.title_links(facts, likeness), kin.director_links(facts)]
        movie_features = features.movie_features(scores, audience, described, links)
        posterior = _learn(scores, users.rows, movie_features, random, part_of(progress, 0.2, 0.95))

    plain = PLAIN_SPREAD * features.condensed(likeness, counts, PLAIN_TRAITS)
    vectors = star * _movie_vectors(posterior, counts > 0, plain)
    content = _content_regression(facts, vectors, counts)
    vectors[:, 0] += mean
    content.centre[0] += mean
    vectors[counts == 0] = content.guess(facts)[counts == 0]
    unrated_blur = posterior.blurs.max(initial=0)
    blurs = np.full(len(facts), unrated_blur, np.float32)
    blurs[counts > 0] = posterior.blurs
    model = TasteModel(
        scale=scale,
        baselines=vectors[:, 0].clip(scale[0], scale[1]),
        traits=vectors[:, 1:].copy(),
        blurs=star**2 * blurs,
        doubts=star**2 * _doubts(blurs, counts, posterior.noise),
        hints=users.marks @ posterior.slopes[:-1],
        activity_hint=features.COUNT_WEIGHT * posterior.slopes[-1],
        least_count=users.least_count,
        kin=sum(links, kin.neighbour_links(likeness, counts)),
        directors=content.code.directors.encode(facts.directors),
        noise=star**2 * posterior.noise,
        content=content,
        unrated_doubt=star**2 * float(_doubts(unrated_blur, 0, posterior.noise)),
    )
    progress(1)
    return model


def _learn(
    scores: "csr_array[np.float32]",
    user_features: Vectors,
    movie_features: Vectors,
    random: np.random.Generator,
    progress: Progress,
) -> Posterior:
    """Leaves out users and movies without ratings, which would only slow the chain down."""
    if not scores.nnz:
        return bare_prior(user_features.shape[1])
    rated = np.diff(scores.indptr) > 0
    by_user = scores[rated].T.tocsr()
    by_user = by_user[np.diff(by_user.indptr) > 0]
    users = Side(by_user, user_features, random, noise_shape=USER_NOISE_SHAPE, sets_noise=True)
    movies = Side(
        by_user.T.tocsr(),
        movie_features[rated],
        random,
        noise_shape=MOVIE_NOISE_SHAPE,
        sets_noise=False,
    )
    return sample_posterior(users, movies, progress)


def _content_regression(
    facts: MovieFacts, vectors: Vectors, counts: NDArray[np.intp]
) -> ContentRegression:
    """All rated movies teach what a fact is worth, but the seldom rated set the general level."""
    teaching = (counts > 0 if counts.any() else np.ones(len(counts))).astype(np.float32)
    content = ContentRegression.fit(facts, vectors, teaching, CONTENT_RIDGE)
    seldom = teaching / counts.clip(1)
    shift = seldom @ (vectors - content.guess(facts)) / (seldom.sum() or 1)
    return replace(content, centre=content.centre + shift.astype(np.float32))


def _doubts(blurs: ArrayLike, counts: ArrayLike, noise: float) -> Vectors:
    """The variance from a movie's blurred traits, and from its bias."""
    return np.asarray(np.multiply(FACTORS, blurs) + noise / np.add(counts, 3), np.float32)


def _movie_vectors(posterior: Posterior, rated: NDArray[np.bool_], plain: Vectors) -> Vectors:
    """Each movie's baseline, as stars above the mean, and then its traits."""
    learnt = np.zeros((len(rated), 1 + posterior.traits.shape[1]), np.float32)
    learnt[rated, 0] = posterior.biases + posterior.traits @ posterior.intercept
    learnt[rated, 1:] = posterior.traits
    learnt[:, 1] = posterior.bias_spread
    return np.hstack([learnt, plain])
