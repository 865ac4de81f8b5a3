import io

import pytest
from django.core.management import call_command
from django.test import Client
from pytest_django.asserts import assertContains, assertNotContains, assertRedirects

from movsom.catalog.models import Movie, catalogue_changed
from movsom.members.models import Member
from movsom.opinions.models import Rating
from movsom.opinions.store import read_store
from movsom.training.pipeline import train_now
from tests.movsom.explore.conftest import SCI_FI_FAN

HTMX = {"HX-Request": "true"}
PAGES = ["/", "/for-you/", "/start/", "/quickpick/", "/new/", "/search/?q=alien", "/serendipity/"]
SIGN_UP = {"username": "newcomer", "password1": "ridley-1979!", "password2": "ridley-1979!"}


def rate_on_page(client, movie, stars):
    return client.post(f"/movies/{movie.pk}/rate/", {"stars": stars}, headers=HTMX)


def test_a_movie_page_explains_itself_without_scripts(fan, movie):
    page = fan.get(movie("Terminator 2: Judgment Day").get_absolute_url())
    for words in ("ll probably", "Before your ratings", "People like you", "on average", "IMDb"):
        assertContains(page, words)
    assert page["Cache-Control"] == "private, no-store"


def test_a_form_without_scripts_rates_and_returns_only_to_this_site(site, signed_in, movie):
    url, data = f"/movies/{movie('Alien').pk}/rate/", {"stars": "3.5"}
    assert signed_in.post(url, data, headers={"Referer": "/start/"}).url == "/start/"
    elsewhere = signed_in.post(url, data, headers={"Referer": "https://example.org/"})
    assertRedirects(elsewhere, movie("Alien").get_absolute_url())
    assert Rating.objects.get().stars == 3.5


def test_a_post_without_stars_removes_nothing(fan, movie):
    assert fan.post(f"/movies/{movie('Alien').pk}/rate/", headers=HTMX).status_code == 400
    assert Rating.objects.count() == 10


def test_what_people_type_stays_text(fan, movie):
    fan.post(f"/movies/{movie('Alien').pk}/tag/", {"name": '"><b>bold'})
    Movie.objects.filter(title="Aliens").update(title='"><b>bold')
    catalogue_changed()
    for url in (movie("Alien").get_absolute_url(), '/search/?q="><b>bold', "/tags/options/"):
        assertContains(fan.get(url), "&quot;&gt;&lt;b&gt;bold")
        assertNotContains(fan.get(url), "<b>")


def test_for_you_lists_each_kind_once(fan):
    page = fan.get("/for-you/").context
    assert all(page["kinds"].values())
    cards = [*page["top"], *(card for cards in page["kinds"].values() for card in cards)]
    assert len({card.movie.pk for card in cards}) == len(cards)


def test_for_you_says_which_filter_it_could_not_read(fan):
    assertContains(fan.get("/for-you/?year_from=soon"), "could not be read: year from")


def test_a_visitor_gets_a_members_predictions_and_keeps_the_ratings(fan, movie):
    visitor, url = Client(), f"/api/v1/movies/{movie('Predator').pk}/prediction/"
    for title, stars in SCI_FI_FAN.items():
        assert rate_on_page(visitor, movie(title), stars).status_code == 204
    assert visitor.get(url).json() == fan.get(url).json()
    assert len(read_store().ratings) == 10

    visitor.post("/accounts/sign-up/", SIGN_UP)
    kept = Member.objects.get(username="newcomer").ratings
    assert dict(kept.values_list("movie__title", "stars")) == SCI_FI_FAN
    assert visitor.get(url).json() == fan.get(url).json()


def test_signing_in_overwrites_no_rating(site, client, movie):
    member = Member.objects.create_user("regular", password="ridley-1979!")
    Rating.objects.create(member=member, movie=movie("Alien"), stars=5)
    rate_on_page(client, movie("Alien"), 1)
    rate_on_page(client, movie("Jaws"), 2)
    client.post("/accounts/sign-in/", {"username": "regular", "password": "ridley-1979!"})
    assert dict(member.ratings.values_list("movie__title", "stars")) == {"Alien": 5, "Jaws": 2}


def test_a_visitor_rates_fifty_and_can_still_change_them(site, client):
    movies = list(Movie.objects.all()[:51])
    statuses = [rate_on_page(client, movie, 3).status_code for movie in movies]
    assert statuses == [204] * 50 + [400]
    assertContains(rate_on_page(client, movies[50], 3), "Sign up", status_code=400)
    assert rate_on_page(client, movies[0], 5).status_code == 204


def test_the_sample_taste_is_one_click_and_is_never_kept(site, client, movie):
    assertContains(client.post("/start/sample/", follow=True), "Because you gave")
    rate_on_page(client, movie("Clueless"), 2)
    client.post("/accounts/sign-up/", SIGN_UP)
    assert list(Rating.objects.values_list("movie__title", flat=True)) == ["Clueless"]


def test_quick_pick_takes_a_typed_title(site, client):
    assertContains(client.get("/quickpick/?q=toy story"), "Goes with Toy Story")


@pytest.mark.parametrize("trained", [False, True])
def test_without_any_ratings_the_site_works_and_says_what_it_lacks(signed_in, trained):
    alien = Movie.objects.create(title="Alien", year=1979, genres=["Horror"])
    Movie.objects.create(title="Aliens")
    catalogue_changed()
    if trained:
        train_now()
    assertContains(signed_in.get("/"), "too few ratings" if trained else "no map yet")
    rate_on_page(signed_in, alien, 4)
    for url in [*PAGES, *(movie.get_absolute_url() for movie in Movie.objects.all())]:
        assert signed_in.get(url, follow=True).status_code == 200
    assert signed_in.get("/api/v1/recommendations/").status_code == (200 if trained else 503)


def test_export_map_gives_each_movie_a_cell_of_its_own(site):
    call_command("export_map", stdout=(output := io.StringIO()))
    header, *rows = (line.split(",", 1) for line in output.getvalue().splitlines())
    assert (header, rows[0][0]) == (["movieId", "x,y"], "1")
    assert len({cell for _, cell in rows}) == len(rows) == 600


def test_the_map_offers_the_genres_as_lenses(site, client):
    assertContains(client.get("/"), '<option value="War">')
