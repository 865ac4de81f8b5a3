import numpy as np
import pytest

from recommender import storage
from recommender.datasets import read_dataset
from recommender.evaluation.relevance import ndcg
from recommender.evaluation.splits import hold_out
from recommender.facts import Description, MovieFacts
from recommender.ratings import Profile, Ratings
from recommender.recommending.batch import recommend_with, train_recommender
from recommender.recommending.group import movie_night
from recommender.recommending.recommender import Recommender
from recommender.recommending.starters import sample_taste, starter_movies
from tests.recommender.taste import cinema


def movies_of(picks):
    return [pick.movie for pick in picks]


@pytest.fixture
def fan():
    return cinema.recommender().for_profile(cinema.horror_fan())


def test_the_rated_and_the_probably_disliked_are_left_out(fan):
    assert set(movies_of(fan.top(100))) == {*cinema.HORROR, cinema.UNRATED_HORROR} - {10, 11, 12}


def test_a_mask_limits_the_list_and_leaves_no_trace(fan):
    before = fan.top(5)
    assert sorted(movies_of(fan.top(5, allowed=cinema.only([10, 30, 31, 60])))) == [30, 31]
    assert fan.top(5, allowed=cinema.only([])) == []
    assert fan.top(5) == before


def test_each_pick_has_its_predicted_stars_and_the_liked_movie_that_added_most(fan):
    for pick in fan.top(10):
        parts = fan.interest.score_parts(np.array([pick.movie]))[3:, 0]
        assert pick.because == [10, 11, 12][parts.argmax()]
        assert pick.stars == pytest.approx(fan.taste.explain(pick.movie).stars, abs=1e-5)


def test_a_movie_that_was_not_liked_is_never_the_reason():
    picks = cinema.recommender().for_profile(Profile.of([10, 11], [3.5, 3.5])).top(5)
    assert [pick.because for pick in picks] == [None] * 5


def test_someone_who_hates_everything_still_gets_a_list():
    profile = Profile.of([10, 11, 12, 50, 51, 52], [0.5] * 6)
    assert len(cinema.recommender().for_profile(profile).top(3)) == 3


@pytest.mark.parametrize("dial", [0, 0.2, 1])
def test_no_ten_places_hold_more_than_two_of_a_series(dial):
    picks = cinema.recommender().for_profile(Profile.of([0], [5])).top(20, dial=dial)
    in_saga = np.isin(movies_of(picks), cinema.SAGA)
    assert np.convolve(in_saga, np.ones(10)).max() <= 2


def test_a_series_fills_the_list_when_nothing_else_is_allowed(fan):
    assert len(fan.top(6, allowed=cinema.only(cinema.SAGA))) == 6


def test_the_dial_lowers_popularity(fan):
    counts = cinema.ratings().movie_counts
    familiar, serendipitous = (counts[movies_of(fan.top(8, dial=dial))].mean() for dial in (0, 1))
    assert serendipitous < 0.7 * familiar


def test_an_unrated_movie_is_new_for_those_who_like_its_genre(fan):
    (pick,) = fan.new_for_you(5)
    assert pick.movie == cinema.UNRATED_HORROR
    assert pick.because in {10, 11, 12}
    other = cinema.recommender().for_profile(cinema.romance_fan())
    assert movies_of(other.new_for_you(5)) == [cinema.UNRATED_ROMANCE]


def test_quick_pick_answers_with_the_like_of_the_named_movies():
    picks = cinema.recommender().quick_pick([55, 55], 5)
    assert set(movies_of(picks)) < set(cinema.ROMANCE) - {55}
    assert [pick.because for pick in picks] == [55] * 5


def test_a_stored_recommender_gives_the_same_lists(fan, tmp_path):
    storage.save(cinema.recommender(), tmp_path)
    stored = storage.load(Recommender, tmp_path).for_profile(cinema.horror_fan())
    assert stored.top(10) == fan.top(10)
    assert stored.new_for_you(10) == fan.new_for_you(10)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("movie_count", "rated"), [(0, 0), (1, 0), (1, 1), (3, 0), (3, 2)])
def test_every_list_works_with_next_to_nothing(movie_count, rated):
    ratings = Ratings.of([0] * rated, range(rated), [4] * rated, (1, movie_count))
    recommender = train_recommender(ratings, MovieFacts.of([Description()] * movie_count))
    nobody, movies = recommender.for_profile(Profile.of()), list(range(movie_count))
    assert sorted(movies_of(nobody.top(5))) == movies
    assert sorted(movies_of(nobody.new_for_you(5))) == movies
    assert sorted(movies_of(movie_night([nobody, nobody], 5))) == movies
    assert sorted(starter_movies(recommender, np.zeros((movie_count, 2), int), 5)) == movies
    assert len(sample_taste(recommender)) == rated


def test_ml_100k_is_ranked_better_than_by_ease(shared_data):
    data = read_dataset(shared_data / "ml-100k")
    train, test = hold_out(data.ratings, seed=10)
    found = recommend_with(train_recommender(train, data.facts), train, 10)
    lists = [[*own, *[-1] * (10 - len(own))] for own in found]
    # EASE has 0.3926 on this split.
    assert ndcg(test, lists) > 0.403
