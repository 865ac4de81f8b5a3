"""Trains the ranking model."""

import numpy as np

from recommender.facts import MovieFacts
from recommender.progress import Progress, ignore_progress
from recommender.ranking.links import learn_links
from recommender.ranking.model import RankingModel
from recommender.ratings import Ratings
from recommender.taste import features
from recommender.taste.content import ContentRegression
from recommender.taste.series import series_numbers
from recommender.vectors import Vectors, trust, unit_rows

AUDIENCE_DIRECTIONS = 48
VECTOR_SIZE = 48
GUESS_RIDGE = 2
FACTS_WEIGHT = 0.4


def train_ranking(
    ratings: Ratings, facts: MovieFacts, *, seed: int = 0, progress: Progress = ignore_progress
) -> RankingModel:
    vectors = _vectors(ratings, facts, np.random.default_rng(seed))
    progress(0.3)
    counts = ratings.movie_counts
    model = RankingModel(
        scale=[float(end) for end in ratings.scale],
        links=learn_links(ratings),
        vectors=vectors,
        counts=counts.astype(np.int32),
        popularity=((counts + 0.5) / (counts.max(initial=0) + 0.5)).astype(np.float32),
        series=series_numbers(facts.titles),
        dated=bool(ratings.times.any() or not len(ratings)),
    )
    progress(1)
    return model


def _vectors(ratings: Ratings, facts: MovieFacts, random: np.random.Generator) -> Vectors:
    """The fewer a movie's ratings, the more of its audience is guessed from its facts."""
    known = trust(ratings.movie_counts, features.LIKE_TRUST)
    audience = unit_rows(features.audiences(ratings, random, AUDIENCE_DIRECTIONS))
    guessed = ContentRegression.fit(facts, audience, known, GUESS_RIDGE).guess(facts)
    audience = guessed + known[:, None] * (audience - guessed)
    whole = np.hstack([audience, FACTS_WEIGHT * features.descriptions(facts, random)])
    return unit_rows(features.condensed(whole, ratings.movie_counts, VECTOR_SIZE))
