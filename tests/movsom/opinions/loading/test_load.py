import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from movsom.catalog.models import Movie, OutsideId, Revision, catalogue_changed
from movsom.opinions.loading import load, load_source, rating_rows
from movsom.opinions.models import DatasetLoad, DatasetRating
from movsom.opinions.services import rate_movie, tag_movie
from movsom.opinions.store import read_store
from movsom.opinions.tags import tag_counts
from recommender.datasets import DatasetError, rating_files
from tests.recommender.datasets.layouts import COLONS, CSV, ML_100K, write_set

pytestmark = pytest.mark.django_db
NEWER = {
    "movies.csv": "movieId,title,genres\n1,Toy Story I (1995),Animation\n20,Fargo (1996),Crime\n",
    "ratings.csv": "userId,movieId,rating,timestamp\n1,20,0.5,400\n2,20,1,500\n2,1,2,600\n",
    "links.csv": "movieId,imdbId,tmdbId\n1,0114709,862\n20,0116282,275\n",
}


@pytest.fixture
def load_set(tmp_path_factory):
    def load_files(files, **options):
        return load_source(str(write_set(tmp_path_factory.mktemp("set"), files)), **options)

    return load_files


def stars():
    store = read_store()
    titles = [store.facts.titles[movie] for movie in store.ratings.movies]
    return sorted(zip(titles, store.ratings.stars.tolist(), strict=True))


def everything_seen():
    movies = list(Movie.objects.order_by("pk").values())
    return stars(), movies, OutsideId.objects.count(), tag_counts(), Revision.get().name


def test_the_command_loads_movies_links_tags_and_ratings(tmp_path, capsys, movie):
    call_command("load", write_set(tmp_path / "tiny", CSV))
    printed = capsys.readouterr()
    assert printed.out == "Loaded tiny: 3 ratings of 3 movies, 3 of them new to the catalogue.\n"
    assert "100%" in printed.err
    assert stars() == [("Les Misérables", 3), ("Toy Story", 4), ("Toy Story", 5)]
    assert movie("Toy Story").imdb_url == "https://www.imdb.com/title/tt0114709/"
    assert tag_counts()[movie("Toy Story").pk] == {"pixar": 2}


def test_every_layout_meets_the_same_movies(load_set):
    assert [load_set(f).new_movies for f in (ML_100K, COLONS, CSV, ML_100K, CSV)] == [3, 0, 0, 0, 0]
    assert DatasetRating.objects.count() == 3


def test_a_newer_set_replaces_raters_and_keeps_movies_and_members(
    load_set, member, movie, monkeypatch
):
    monkeypatch.setattr(rating_rows, "_PURGED_AT_ONCE", 1)
    load_set(CSV)
    rate_movie(member, movie("Heat"), 4.5)
    tag_movie(member, movie("Heat"), "tense")
    toy_story = movie("Toy Story")
    load_set(NEWER)
    assert stars() == [("Fargo", 0.5), ("Fargo", 1), ("Heat", 4.5), ("Toy Story I", 2)]
    toy_story.refresh_from_db()
    assert (toy_story.genres, toy_story.other_titles) == (["Animation"], ["Toy Story"])
    assert (Movie.objects.count(), DatasetRating.objects.count()) == (4, 3)
    assert {key: tags for key, tags in tag_counts().items() if tags} == {
        movie("Heat").pk: {"tense": 1}
    }


def test_an_admins_edit_and_a_later_sets_facts_stand(load_set):
    load_set(CSV)
    Movie.objects.filter(title="Toy Story").update(title="Toys", edited_fields=["title"])
    load_set(NEWER)
    load_set(COLONS)
    assert Movie.objects.get(title="Toys").genres == ["Animation"]


def test_a_merged_movie_keeps_its_title(load_set, movie):
    load_set(CSV)
    OutsideId.objects.filter(movie=movie("Heat")).update(movie=movie("Toy Story"))
    assert load_set(CSV).new_movies == 0
    assert movie("Toy Story").other_titles == ["Heat"]


def test_namesakes_are_not_guessed_between(load_set):
    movies = "movieId,title,genres\n1,Heat (1995),Crime\n5,Heat (1995),Drama\n"
    load_set({"movies.csv": movies, "ratings.csv": CSV["ratings.csv"]})
    load_set(ML_100K)
    assert Movie.objects.filter(title="Heat").count() == 3


def test_a_set_with_numbers_of_its_own_renames_nothing(load_set, movie):
    load_set(CSV)
    movies = "movieId,title,genres\n1,Casino (1995),\n5,Heat (1995),\n9,Babe (1995),\n"
    assert load_set({"movies.csv": movies, "ratings.csv": CSV["ratings.csv"]}).new_movies == 2
    assert stars() == [("Casino", 4), ("Casino", 5), ("Heat", 3)]
    assert movie("Toy Story").year == 1995


def test_ratings_alone_get_their_titles_from_a_later_set(load_set):
    load_set({"ratings.csv": CSV["ratings.csv"]})
    assert stars()[0] == ("Untitled movie 1", 4)
    assert load_set(CSV).new_movies == 1
    assert list(Movie.objects.values_list("other_titles", flat=True)) == [[], [], []]


def test_obscure_movies_can_be_left_out(load_set):
    load_set(CSV, min_ratings=2)
    assert (stars(), Movie.objects.count()) == ([("Toy Story", 4), ("Toy Story", 5)], 1)
    with pytest.raises(DatasetError, match="no movie with 3 or more ratings"):
        load_set(CSV, min_ratings=3)


def test_of_repeated_ratings_the_latest_stays(load_set, monkeypatch):
    monkeypatch.setattr(rating_files, "BATCH_LINES", 3)
    loaded = load_set(
        CSV | {"ratings.csv": CSV["ratings.csv"] + "7,1,1,50\n7,5,1,900\n7,5,2,800\n"}
    )
    assert loaded.ratings == 3
    assert stars() == [("Les Misérables", 1), ("Toy Story", 4), ("Toy Story", 5)]


def test_a_failed_load_changes_nothing(load_set, tmp_path, monkeypatch):
    load_set(CSV)
    before = everything_seen()
    monkeypatch.setattr(rating_files, "BATCH_LINES", 2)
    write_set(tmp_path, NEWER | {"ratings.csv": NEWER["ratings.csv"] + "3,77,4,1\n"})
    with pytest.raises(CommandError, match=r"ratings\.csv, line 5: movie 77 is not in"):
        call_command("load", tmp_path)
    assert everything_seen() == before
    assert (DatasetRating.objects.count(), DatasetLoad.objects.count()) == (3, 1)


def test_a_movie_added_during_the_load_is_not_doubled(load_set, monkeypatch):
    plan_movies = load.plan_movies

    def plan_then_add(*arguments):
        plan = plan_movies(*arguments)
        Movie.objects.get_or_create(title="Heat", year=1995)
        catalogue_changed()
        return plan

    monkeypatch.setattr(load, "plan_movies", plan_then_add)
    assert load_set(CSV).new_movies == 2


@pytest.mark.django_db(transaction=True)
def test_a_load_killed_at_its_last_step_changes_nothing(load_set, tmp_path):
    load_set(CSV)
    before = everything_seen()
    script = f"""
import os, django
from django.conf import settings
settings.DATABASES["default"]["NAME"] = {str(connection.settings_dict["NAME"])!r}
django.setup()
from movsom.opinions.loading import load
load.catalogue_changed = lambda: os.kill(os.getpid(), 9)
load.load_source({str(write_set(tmp_path, NEWER))!r})
"""
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "movsom.settings"}
    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == -9
    assert everything_seen() == before
    assert DatasetRating.objects.count() == 6
    load_set(CSV)
    assert DatasetRating.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_two_loads_at_once_take_turns(tmp_path):
    def load_and_close(folder):
        try:
            return load_source(str(folder)).new_movies
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(load_and_close, [write_set(tmp_path, CSV)] * 2)) == [0, 3]
    assert (DatasetRating.objects.count(), Movie.objects.count()) == (3, 3)


def test_the_real_sets_share_their_movies(shared_data):
    assert load_source(str(shared_data / "ml-100k")).movies == 1664
    load_source(str(shared_data / "ml-latest-small"))
    for title in ["Star Wars: Episode IV - A New Hope", "Twelve Monkeys", "Chasing Amy"]:
        sources = Movie.objects.get(title=title).outside_ids.values_list("source", flat=True)
        assert set(sources) == {"ml-100k", "movielens", "imdb", "tmdb"}


@pytest.mark.parametrize(("title", "is_fargo"), [("Wedding Video", False), ("Fargo", True)])
def test_a_members_own_movie_is_taken_over_only_if_it_bears_its_id_out(load_set, title, is_fargo):
    own = Movie.objects.create(title=title, year=2021, is_listed=False)
    own.outside_ids.create(source="imdb", value=116282)

    load_set(NEWER)

    own.refresh_from_db()
    holder = Movie.objects.get(outside_ids__source="imdb", outside_ids__value=116282)
    assert (own.title, own.is_listed) == (title, is_fargo)
    assert (holder.title, holder == own) == ("Fargo", is_fargo)
