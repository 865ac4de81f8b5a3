"""Trains, then answers for many users with the code that answers the site's requests."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import threadpool_limits

from recommender.facts import MovieFacts
from recommender.ranking.training import train_ranking
from recommender.ratings import Ratings
from recommender.recommending.recommender import Recommender
from recommender.taste.model import Taste, TasteModel
from recommender.taste.training import train_taste


def train_recommender(train: Ratings, facts: MovieFacts, *, seed: int = 0) -> Recommender:
    taste = train_taste(train, facts, seed=seed)
    return Recommender(taste, train_ranking(train, facts, seed=seed), facts)


def tastes_of(
    model: TasteModel, known: Ratings, users: ArrayLike
) -> Iterator[tuple[Taste, NDArray[np.intp]]]:
    """The taste of each distinct user, and the places where `users` names them."""
    order = np.argsort(users, kind="stable")
    asked, starts = np.unique(np.asarray(users, np.intp)[order], return_index=True)
    for user, places in zip(asked, np.split(order, starts)[1:], strict=True):
        yield model.fold_in(known.profile(user)), places


def predict_with(
    model: TasteModel, known: Ratings, users: ArrayLike, movies: ArrayLike
) -> NDArray[np.float32]:
    movies = np.asarray(movies, np.intp)
    stars = np.empty(len(movies), np.float32)
    with threadpool_limits(1):
        for taste, places in tastes_of(model, known, users):
            stars[places] = taste.stars(movies[places])
    return stars


def recommend_with(recommender: Recommender, known: Ratings, count: int) -> list[NDArray[np.int32]]:
    """Each user's best `count` movies, or fewer when no more would do."""
    people = (recommender.for_profile(known.profile(user)) for user in range(known.user_count))
    with threadpool_limits(1):
        return [picks.best(count).astype(np.int32) for picks in people]
