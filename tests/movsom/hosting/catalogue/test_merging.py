from datetime import UTC, datetime
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.exceptions import ValidationError

from movsom.catalog.enrichment.models import Lookup
from movsom.catalog.models import DisplacedRating, Movie, Redirect, WantedCover
from movsom.explore.models import Placement
from movsom.hosting.catalogue.merging import merge_movies, relations_to_movies
from movsom.opinions.importing.imports import undo_import
from movsom.opinions.models import DatasetLoad, Rating
from movsom.opinions.services import mark_movie, rate_movie, tag_movie
from movsom.training.models import ModelVersion, Run
from tests.movsom.hosting.catalogue.helpers import client_of, ids_of, import_file, make, stars_of

JANUARY, JUNE = datetime(2020, 1, 1, tzinfo=UTC), datetime(2020, 6, 1, tzinfo=UTC)


def rows_about(movie):
    return {
        relation.related_model._meta.label: relation.related_model._base_manager.filter(
            **{relation.field.name: movie.pk}
        ).count()
        for relation in relations_to_movies()
    }


def give_one_of_everything(movie, member):
    """A new relation to Movie belongs here, once it is clear what a merge should do with it."""
    rate_movie(member, movie, 4)
    tag_movie(member, movie, "slow")
    mark_movie(member, movie, "seen")
    movie.added_by.add(member)
    movie.outside_ids.create(source="tmdb", value=movie.pk)
    movie.dataset_movies.create(load=DatasetLoad.objects.get_or_create()[0], number=movie.pk)
    Redirect.objects.create(old_id=10**6 + movie.pk, movie=movie)
    DisplacedRating.objects.create(member=member, movie=movie, stars=1)
    WantedCover.objects.create(movie=movie, origin="file", source="a.jpg")
    Lookup.objects.create(movie=movie)
    version = ModelVersion.objects.first() or ModelVersion.objects.create(
        run=Run.objects.create(state="refused"), checksums={}
    )
    Placement.objects.create(version=version, movie=movie, x=movie.pk, y=0, kin=[], basis=0)


def test_every_relation_to_a_movie_is_carried_over(member):
    old, kept = make("Se7en", 1995), make("Seven", 1995)
    give_one_of_everything(old, member)
    before = rows_about(old)
    assert [label for label, count in before.items() if count != 1] == []

    merge_movies(old.pk, kept.pk)

    assert rows_about(kept) == before | {"catalog.Redirect": 2, "explore.Placement": 0}
    assert not Movie.objects.filter(pk=old.pk).exists()


def test_what_both_movies_have_is_kept_once(member):
    old, kept = make("Se7en", 1995), make("Seven", 1995)
    for movie in (old, kept):
        give_one_of_everything(movie, member)

    merge_movies(old.pk, kept.pk)

    assert {label: count for label, count in rows_about(kept).items() if count != 1} == {
        "catalog.OutsideId": 2,
        "catalog.Redirect": 3,
        "catalog.DisplacedRating": 3,
        "opinions.DatasetMovie": 2,
    }


@pytest.mark.parametrize(
    ("old_at", "kept_at", "stands", "displaced"),
    [
        (JUNE, JANUARY, 2, (5, JANUARY)),
        (JANUARY, JUNE, 5, (2, JANUARY)),
        (JUNE, None, 2, (5, None)),
    ],
)
def test_the_newer_of_two_ratings_stands(member, old_at, kept_at, stands, displaced):
    old, kept = make("Se7en"), make("Seven")
    Rating.objects.create(member=member, movie=old, stars=2, rated_at=old_at)
    Rating.objects.create(member=member, movie=kept, stars=5, rated_at=kept_at)

    merge_movies(old.pk, kept.pk)

    assert stars_of(member) == {"Seven": stands}
    assert list(member.displaced_ratings.values_list("stars", "rated_at")) == [displaced]


def test_the_older_rating_stays_in_the_export_also_after_that_is_imported(signed_in, member):
    old, kept = make("Se7en", 1995), make("Seven", 1995)
    Rating.objects.create(member=member, movie=old, stars=2, rated_at=JANUARY)
    Rating.objects.create(member=member, movie=kept, stars=5, rated_at=JUNE)
    merge_movies(old.pk, kept.pk)

    import_file(member, signed_in.get("/export/").getvalue(), "export.zip")

    export = ZipFile(BytesIO(signed_in.get("/export/").getvalue()))
    assert b"Seven,1995,2.0,2020-01-01" in export.read("displaced-ratings.csv")
    assert stars_of(member) == {"Seven": 5}


def test_the_kept_facts_stand_and_the_others_fill_the_gaps(db):
    facts = {"synopsis": "Sins.", "synopsis_url": "https://example.org/", "runtime": 127}
    old = make(
        "Se7en", 1996, 2, genres=["Drama"], directors=["X"], edited_fields=["runtime"], **facts
    )
    kept = make("Seven", 1995, 1, genres=["Crime"], edited_fields=["directors"])

    merge_movies(old.pk, kept.pk)

    kept.refresh_from_db()
    assert (str(kept), kept.other_titles, kept.genres) == ("Seven (1995)", ["Se7en"], ["Crime"])
    assert {name: getattr(kept, name) for name in facts} == facts
    assert (kept.directors, kept.edited_fields) == ([], ["directors", "runtime"])
    assert ids_of(kept) == [("imdb", 1), ("imdb", 2)]
    assert kept.imdb_url == "https://www.imdb.com/title/tt0000001/"


def test_what_a_member_typed_is_not_published_by_a_merge(member):
    old, kept = make("seven, with dad", directors=["Dad"], added_by=member), make("Seven")

    merge_movies(old.pk, kept.pk)

    kept.refresh_from_db()
    assert (kept.other_titles, kept.directors) == ([], [])


def test_a_movie_is_not_merged_with_itself_or_twice(db):
    old, kept = make("Se7en"), make("Seven")
    merge_movies(old.pk, kept.pk)

    for pair in [(kept.pk, kept.pk), (old.pk, kept.pk), (kept.pk, old.pk)]:
        with pytest.raises(ValidationError, match="two different movies"):
            merge_movies(*pair)
    assert Movie.objects.get() == kept


def test_old_addresses_lead_on_with_their_method_through_two_merges(signed_in, member):
    first, second, kept = make("Se7en"), make("7"), make("Seven")
    merge_movies(first.pk, second.pk)
    merge_movies(second.pk, kept.pk)

    page = signed_in.get(f"/movies/{first.pk}/?zoom=3")
    rating = f"/api/v1/movies/{first.pk}/rating/"
    signed_in.put(rating, {"stars": 4.5}, content_type="application/json", follow=True)

    assert (page.status_code, page["Location"]) == (308, f"/movies/{kept.pk}/?zoom=3")
    assert stars_of(member) == {"Seven": 4.5}
    assert signed_in.get(f"/movies/{10**30}/").status_code == 404


def test_a_redirect_does_not_give_away_a_members_own_movie(client, member):
    old, kept = make("Ours", added_by=member), make("Our film", added_by=member)
    merge_movies(old.pk, kept.pk)

    assert client.get(f"/api/v1/movies/{old.pk}/").status_code == 404


def test_an_import_can_be_undone_after_a_merge(member):
    old, kept = make("Se7en", 1995), make("Seven", 1995)
    done = import_file(member, b"Title,Year,Rating\nSe7en,1995,4\n")
    merge_movies(old.pk, kept.pk)

    assert stars_of(member) == {"Seven": 4}
    assert undo_import(member, done.pk) == 0
    assert stars_of(member) == {}


def test_a_visitors_later_rating_moves_with_the_movie(client, db):
    old, kept = make("Se7en"), make("Seven")
    client.post(f"/movies/{kept.pk}/rate/", {"stars": "2"})
    client.post(f"/movies/{old.pk}/rate/", {"stars": "4.5"})

    merge_movies(old.pk, kept.pk)

    assert client.session["visitor_ratings"] == [[kept.pk, 4.5]]


def test_the_version_in_use_hides_the_old_row_until_the_training_that_follows(site, movie, admin):
    fan = client_of("fan")
    for title in ("Toy Story", "Shrek", "Aladdin"):
        rate_movie(fan.member, movie(title), 5)

    def recommended():
        return [hit["id"] for hit in fan.get("/api/v1/recommendations/").json()["results"]]

    old_id, kept = recommended()[0], make("Its double", 2001)
    address = f"/console/catalogue/movies/{old_id}/merge/{kept.pk}/"
    assert "A merge cannot be undone" in admin.get(address).text
    admin.post(address)

    assert recommended()
    assert old_id not in recommended()
    assert fan.get(f"/api/v1/movies/{old_id}/prediction/", follow=True).json()["stars"] > 0
    assert Run.objects.get(state="queued").reason == "Two movies were merged"


def test_undoing_an_import_after_a_merge_restores_the_rating_that_it_displaced(member):
    old, kept = make("Se7en", 1995), make("Seven", 1995)
    Rating.objects.create(member=member, movie=kept, stars=2, rated_at=JANUARY)
    done = import_file(member, b"Title,Year,Rating,Date\nSe7en,1995,4,2020-06-01\n")
    merge_movies(old.pk, kept.pk)

    assert stars_of(member) == {"Seven": 4}
    undo_import(member, done.pk)
    assert stars_of(member) == {"Seven": 2}


def test_the_page_warns_of_different_imdb_ids_and_counts_published_ratings(site, admin, movie):
    def compared(old, kept):
        return admin.get(f"/console/catalogue/movies/{old.pk}/merge/{kept.pk}/")

    alien = movie("Alien")
    alien.outside_ids.create(source="imdb", value=78748)
    page = compared(make("Alien", 1979, imdb=9999991), alien)
    assert "different IMDb ids" in page.text
    for code in ("tt9999991", "tt0078748"):
        assert f'href="https://www.imdb.com/title/{code}/"' in page.text
    assert "Published ratings</dt><dd>Not in the published version" in page.text
    assert "Published ratings</dt><dd>66<" in page.text
    assert "different IMDb ids" not in compared(make("Alien", 1979), alien).text
