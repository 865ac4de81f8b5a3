from dataclasses import replace

import numpy as np
import pytest

from recommender.datasets import read_dataset
from recommender.evaluation.splits import hold_out
from recommender.facts import Description, MovieFacts
from recommender.ratings import Profile, Ratings
from recommender.recommending.batch import predict_with, tastes_of
from recommender.taste import sampling
from recommender.taste.training import train_taste
from tests.recommender.taste import cinema


def predict_pairs(train, facts, users, movies):
    return predict_with(train_taste(train, facts), train, users, movies)


def test_the_model_is_the_same_for_any_row_order_and_number_of_cores(monkeypatch):
    ratings, first = cinema.ratings(), cinema.recommender().taste
    monkeypatch.setattr(sampling, "core_count", lambda: 3)
    again = train_taste(ratings.take(np.arange(len(ratings))[::-1]), cinema.FACTS)
    assert again.traits.tolist() == first.traits.tolist()
    assert again.baselines.tolist() == first.baselines.tolist()


def test_errors_come_close_to_the_planted_noise_on_any_scale():
    train, test = hold_out(cinema.ratings())
    stars = predict_pairs(train, cinema.FACTS, test.users, test.movies)
    assert np.sqrt(np.mean((stars - test.stars) ** 2)) < 0.57

    around_zero = replace(train, stars=20 * train.stars - 50, scale=(-40, 50))
    points = predict_pairs(around_zero, cinema.FACTS, test.users, test.movies)
    assert np.mean(abs((points + 50) / 20 - stars)) < 0.03


def test_with_no_ratings_a_persons_own_still_count():
    model = train_taste(Ratings.of([], [], [], (0, cinema.MOVIE_COUNT)), cinema.FACTS)
    assert model.fold_in(Profile.of()).stars() == pytest.approx(3.5)
    stars = model.fold_in(cinema.horror_fan()).stars()
    assert stars[cinema.HORROR].mean() > stars[cinema.ROMANCE].mean() + 0.1


def test_with_no_movies_a_new_one_gets_middling_stars():
    model = train_taste(Ratings.of([], [], [], (0, 0)), MovieFacts.of([]))
    taste = model.fold_in(Profile.of())
    assert taste.stars().tolist() == []
    assert taste.stars_of_new(MovieFacts.of([Description("First")])).tolist() == [3.5]


def test_ratings_that_are_all_the_same_predict_that_rating():
    ratings = replace(cinema.ratings(), stars=np.full(len(cinema.ratings()), 4, np.float32))
    assert predict_pairs(ratings, cinema.FACTS, [0, 1], [7, 80]) == pytest.approx(4, abs=0.05)


def test_progress_rises_to_one():
    reports = []
    train_taste(Ratings.of([0], [0], [4], (1, 82)), cinema.FACTS, progress=reports.append)
    assert reports == sorted(reports)
    assert len(reports) > 10
    assert reports[-1] == 1


def test_ml_100k_is_predicted_better_than_by_myfm_with_an_honest_interval(shared_data):
    data = read_dataset(shared_data / "ml-100k")
    train, test = hold_out(data.ratings, seed=10)
    model = train_taste(train, data.facts)
    errors = predict_with(model, train, test.users, test.movies) - test.stars
    # myFM has 0.867 and 0.678 on this split.
    assert np.sqrt(np.mean(errors**2)) < 0.862
    assert np.mean(abs(errors)) < 0.673

    some = test.take(np.arange(0, len(test), 5))
    inside = [
        (guess := taste.explain(some.movies[place])).low <= some.stars[place] <= guess.high
        for taste, places in tastes_of(model, train, some.users)
        for place in places
    ]
    assert 0.77 < np.mean(inside) < 0.84
