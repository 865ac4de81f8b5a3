"""The site's own taste model and ranking, as a technique."""

from dataclasses import dataclass

import numpy as np

from recommender.ranking.training import train_ranking
from recommender.recommending.batch import predict_with, recommend_with
from recommender.recommending.recommender import Recommender
from recommender.taste.model import TasteModel
from recommender.taste.training import train_taste
from recommender.techniques.base import Lists, Rows, Technique, Training
from recommender.techniques.rules import Values


@dataclass(frozen=True)
class Site(Technique):
    measures = ("predictions", "lists")

    def predict(self, training: Training, users: Rows, movies: Rows) -> Values:
        return predict_with(_taste(training), training.ratings, users, movies).astype(np.float64)

    def recommend(self, training: Training, count: int) -> Lists:
        ratings, facts = training.ratings, training.facts
        ranking = train_ranking(ratings, facts, seed=training.seed)
        found = recommend_with(Recommender(_taste(training), ranking, facts), ratings, count)
        lists = np.full((len(found), count), -1, np.int32)
        for user, movies in enumerate(found):
            lists[user, : len(movies)] = movies
        return lists


def _taste(training: Training) -> TasteModel:
    return training.once(
        TasteModel, lambda: train_taste(training.ratings, training.facts, seed=training.seed)
    )
