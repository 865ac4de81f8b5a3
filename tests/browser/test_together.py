import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True}
SCIENCE_FICTION = {"Alien": 5, "Blade Runner": 5, "The Matrix": 4.5, "Aliens": 4, "Ghost": 1}
ROMANCE = {"Ghost": 5, "Pretty Woman": 5, "Titanic": 4.5, "Clueless": 4, "Alien": 1.5}


def movie_id(member, title):
    found = member.get("/api/v1/movies/", params={"q": title}).json()["results"]
    return next(movie["id"] for movie in found if movie["title"] == title)


def rate(member, ratings):
    for title, stars in ratings.items():
        url = f"/api/v1/movies/{movie_id(member, title)}/rating/"
        assert member.put(url, json={"stars": stars}).status_code == 204


def assert_usable(page):
    assert page.evaluate("document.documentElement.scrollWidth <= visualViewport.width")
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


@pytest.fixture
def fan(live_site, page):
    member = live_site.new_member(page)
    rate(member, SCIENCE_FICTION)
    return member


def test_a_movie_night_for_two(live_site, fan, page, new_page):
    page.goto("/circles/")
    page.get_by_label("The circle's name").fill("Home")
    page.get_by_role("button", name="Start it").click()
    expect(page.locator("figcaption")).to_contain_text("shading marks ridges")
    expect(page.get_by_label("The circle's name")).to_have_value("Home")
    link = page.get_by_label("The invitation link").input_value()

    phone = new_page(**PHONE)
    mate = live_site.new_member(phone)
    rate(mate, ROMANCE)
    phone.goto(link)
    expect(phone.get_by_text("your stars for each movie")).to_be_visible()
    phone.get_by_role("button", name=f"Join as {mate.name}").click()
    expect(phone.locator(".people-map title")).to_have_text([mate.name, fan.name])
    assert_usable(phone)

    phone.goto("/tonight/")
    expect(phone.locator(".pick")).to_have_count(5)
    phone.get_by_label(fan.name).check()
    expect(phone.get_by_role("heading", name=f"For you and {fan.name}")).to_be_visible()
    best = phone.locator(".pick").first
    expect(best.locator(".votes li")).to_have_text(
        [re.compile(r"You [345]\.\d★"), re.compile(rf"{fan.name} [345]\.\d★")]
    )
    expect(best.get_by_role("link", name="Trailer")).to_have_attribute(
        "href", re.compile("youtube")
    )
    assert_usable(phone)

    chosen = best.get_attribute("data-id")
    page.goto(f"/movies/{chosen}/")
    page.locator(".sidebar").get_by_role("button", name="Seen").click()
    expect(
        page.locator(".sidebar").get_by_role("button", name="Seen", pressed=True)
    ).to_be_visible()
    phone.reload()
    expect(phone.locator(".pick .votes")).to_have_count(5)
    expect(phone.locator(f".pick[data-id='{chosen}']")).to_have_count(0)
    phone.get_by_label("How many may have seen it?").fill("1")
    phone.keyboard.press("Enter")
    expect(phone.locator(f".pick[data-id='{chosen}'] .votes")).to_contain_text("seen")

    page.goto(f"/movies/{movie_id(fan, 'Alien')}/")
    expect(page.locator("#circle-stars li")).to_have_text([f"{mate.name} 1.5★"])
    phone.goto(link)
    phone.once("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Leave this circle").click()
    expect(phone.get_by_text("You have left Home")).to_be_visible()
    page.reload()
    expect(page.locator(".sidebar")).not_to_contain_text(mate.name)


def test_lists_are_kept_from_cards_and_edited_in_place(fan, page):
    page.goto("/search/?q=fargo")
    card = page.locator(".movie-card").first
    card.get_by_role("button", name="Not interested").press("Enter")
    expect(card.get_by_role("button", name="Not interested", pressed=True)).to_be_focused()
    card.get_by_role("button", name="Watchlist").click()
    expect(card.get_by_role("button", name="Not interested", pressed=False)).to_be_visible()

    page.goto("/me/watchlist/")
    assert_usable(page)
    card.get_by_label("3.5 stars").check()
    expect(card.get_by_role("button", name="Watchlist", pressed=False)).to_be_visible()

    page.goto("/me/ratings/")
    page.get_by_label("Search this list").fill("ali")
    page.get_by_label("Order").select_option("lowest")
    expect(page.locator(".rated a")).to_have_text(["Aliens", "Alien"])
    with page.expect_response("**/rate/"):
        page.locator(".rated li").last.get_by_label("2 stars").check()
    page.reload()
    expect(page.locator(".rated a")).to_have_text(["Alien", "Aliens"])
    assert_usable(page)

    page.goto("/me/taste/")
    expect(page.get_by_text("You have rated 6 movies")).to_be_visible()
    assert_usable(page)
