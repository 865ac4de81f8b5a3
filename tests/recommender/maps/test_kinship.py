import numpy as np
import pytest

from recommender.facts import Description, MovieFacts
from recommender.maps import candidates
from recommender.maps.kinship import find_kinship
from recommender.maps.portraits import portray
from recommender.maps.series import TitleKeys
from recommender.maps.training import train_maps
from recommender.ratings import Ratings
from recommender.vectors import unit_rows
from tests.recommender.maps.worlds import catalogue, distance, no_ratings


def is_series(first, second):
    """With ten raters each, who have nothing in common."""
    facts = MovieFacts.of([first, second, *catalogue(8)])
    ratings = Ratings.of(range(20), [0] * 10 + [1] * 10, [4] * 20, (20, 10))
    vectors = portray(ratings, facts, 0).vectors
    series = find_kinship(ratings, facts, TitleKeys.of(facts.titles), vectors).series
    return [0, 1] in series.T.tolist()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Rocky", "Rocky II", True),
        ("Alien", "Alien³", True),
        ("The Godfather", "The Godfather: Part II", True),
        ("Kill Bill: Vol. 1", "Kill Bill: Vol. 2", True),
        ("Friday the 13th", "Friday the 13th Part VIII: Jason Takes Manhattan", True),
        ("The Matrix", "The Matrix Reloaded", True),
        ("Crash", "Crash", False),
        ("Major League", "Major Payne", False),
        ("Animal House", "The Animal", False),
        ("", "", False),
    ],
)
def test_titles_tell_of_a_series(first, second, expected):
    movies = Description(first, 1990, ["Action"]), Description(second, 1992, ["Action"])
    assert is_series(*movies) == expected


def test_a_number_does_not_join_movies_with_no_genre_in_common():
    assert not is_series(
        Description("Apollo", 1990, ["Musical"]), Description("Apollo 11", 2019, ["War"])
    )


@pytest.mark.parametrize("shared", [{"directors": ["Agnès Varda"]}, {"tags": {"heist": 2}}])
def test_a_shared_director_or_tag_brings_movies_together(shared):
    movies = catalogue(400)
    for movie in (3, 207):
        movies[movie] = Description(f"Title{movie}", movies[movie].year, ["Drama"], **shared)
    movie_map, _ = train_maps(no_ratings(400), MovieFacts.of(movies))
    assert movie_map.kin[[3, 207], 0].tolist() == [207, 3]
    assert distance(movie_map, 3, 207) <= 3


def test_co_liking_equals_the_dense_cosine(four_kinds):
    ratings = four_kinds[0]
    eligible = ratings.movie_counts >= 20
    likes = unit_rows(ratings.by_movie.toarray() >= 4)
    expected = likes @ likes.T * eligible * (1 - np.eye(400))
    partners, cosines = candidates.co_liked(ratings, eligible, 5)
    assert cosines == pytest.approx(-np.sort(-expected)[:, :5], abs=1e-5)
    found = partners >= 0
    assert np.take_along_axis(expected, partners, 1)[found] == pytest.approx(
        cosines[found], abs=1e-5
    )


def test_a_sample_of_many_likers_gives_nearly_the_same_cosine():
    users = np.concatenate([np.arange(4000), np.arange(1000)])
    ratings = Ratings.of(users, [0] * 4000 + [1] * 1000, [5] * 5000, (4000, 2))
    _, cosines = candidates.co_liked(ratings, np.ones(2, bool), 1)
    assert cosines.ravel() == pytest.approx([0.5, 0.5], abs=0.01)


def test_the_search_by_clusters_finds_nearly_all_nearest_movies():
    vectors = unit_rows(np.random.default_rng(0).standard_normal((5000, 5)))
    found = candidates.nearest(vectors, np.zeros(5000, np.float32), 1)[:500, 0]
    assert np.mean(found == np.argsort(-vectors[:500] @ vectors.T)[:, 1]) > 0.95
