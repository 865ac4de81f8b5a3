import numpy as np
import pytest

from benchmarks import map_scores
from recommender.datasets import read_dataset
from recommender.facts import Description
from recommender.maps.movie_map import PreviousMap
from recommender.maps.newcomers import place_new_movie
from recommender.maps.training import train_maps
from tests.recommender.maps.worlds import assert_sound, distance

pytestmark = pytest.mark.xdist_group("real-map")


@pytest.fixture(scope="module")
def data(shared_data):
    return read_dataset(shared_data / "ml-latest-small")


@pytest.fixture(scope="module")
def movie_map(data):
    return train_maps(data.ratings, data.facts)[0]


@pytest.fixture(scope="module")
def row(data):
    best_known_last = np.argsort(data.ratings.movie_counts, kind="stable")
    return {data.facts.titles[movie]: movie for movie in best_known_last}


def test_the_map_is_sound_and_scores_well(data, movie_map):
    assert_sound(movie_map, 9742)
    assert map_scores.filled(movie_map.cells) > 0.95
    assert map_scores.co_liked(movie_map.cells, data.ratings) > 0.45
    assert map_scores.genre_overlap(movie_map.cells, data.facts) > 0.72
    assert map_scores.sequels(movie_map.cells, data.ratings, data.facts) > 0.9


def test_every_country_has_landmarks(data, movie_map):
    x, y = movie_map.cells[data.ratings.movie_counts >= 20].T
    assert set(movie_map.region_grid[0, y, x]) == set(movie_map.region_grid[0].flat)
    assert map_scores.near_a_landmark(movie_map.cells, data.ratings) > 0.7


def test_few_well_known_features_lie_among_the_documentaries(data, movie_map):
    x, y = movie_map.cells.T
    (country,) = (n for n, region in enumerate(movie_map.regions) if region.name == "Documentaries")
    features = (data.ratings.movie_counts >= 20) & ~data.facts.genres.movies_with(["Documentary"])
    assert np.count_nonzero(movie_map.region_grid[0, y, x][features] == country) <= 5


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The Thing", "Alien"),
        ("Alien", "Aliens"),
        ("The Godfather", "The Godfather: Part II"),
        ("Spirited Away", "Princess Mononoke"),
        ("Annie Hall", "Manhattan"),
    ],
)
def test_close_relatives_are_kin_and_neighbours(movie_map, row, first, second):
    assert row[second] in movie_map.kin[row[first], :3]
    assert distance(movie_map, row[first], row[second]) <= 5


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("American Beauty", "American Pie"),
        ("Blade Runner", "Blade"),
        ("Animal House", "The Animal"),
        ("Babe: Pig in the City", "The Babe"),
        ("Toy Story", "A Christmas Story"),
    ],
)
def test_a_shared_word_makes_no_kin(movie_map, row, first, second):
    assert row[second] not in movie_map.kin[row[first]]


def test_regions_come_at_three_scales_with_plain_names(movie_map):
    assert np.bincount([region.level for region in movie_map.regions]).tolist() == [16, 53, 177]
    countries = " ".join(region.name for region in movie_map.regions[:16])
    assert all(genre in countries for genre in ("Horror", "Documentaries", "Sci-Fi", "Comedies"))


def test_places_stay_put_when_one_rating_in_a_hundred_changes(data, movie_map):
    ratings = data.ratings.take(np.random.default_rng(0).random(len(data.ratings)) > 0.01)
    previous = PreviousMap(movie_map, np.arange(9742))
    after, _ = train_maps(ratings, data.facts, previous=previous, seed=1)
    assert np.mean(after.movement(previous, ratings.movie_counts >= 20) <= 3) > 0.95
    assert map_scores.co_liked(after.cells, ratings) > 0.44
    kept = [old.name == new.name for old, new in zip(movie_map.regions, after.regions, strict=True)]
    assert np.mean(kept) > 0.9


@pytest.mark.parametrize(
    ("description", "relative"),
    [
        (Description("Alien: Romulus", 2024, ["Horror", "Sci-Fi"]), "Alien"),
        (Description("The Matrix Resurrections", 2021, ["Action", "Sci-Fi"]), "The Matrix"),
        (Description("Jurassic World Dominion", 2022), "Jurassic World"),
    ],
)
def test_a_new_sequel_finds_its_series(data, movie_map, row, description, relative):
    assert row[relative] in place_new_movie(movie_map, data.facts, description).kin[:3]
