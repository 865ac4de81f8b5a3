import re
from contextlib import contextmanager
from itertools import combinations
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browser.canvas import PHONE, Map
from tests.running import Browser

MIDDLE = (442, 428)
BAR = 56
CARD = 124


@pytest.fixture
def page(new_page):
    return new_page(reduced_motion="reduce")


@pytest.fixture
def chart(page):
    return Map(page)


@pytest.fixture(scope="module")
def alien(live_site):
    visitor = Browser(live_site.url)
    return visitor.get(f"/api/v1/movies/{visitor.movie_id('Alien')}/").json()


@pytest.fixture(scope="module")
def framed(live_site, alien):
    """The middle of the view of Alien, which may lie near the map's edge, and its card's pixel."""
    visitor = Browser(live_site.url)
    size = visitor.get(f"/api/v1/maps/{visitor.get('/api/v1/map/').json()['key']}/").json()
    across, down = MIDDLE[0] / CARD, (MIDDLE[1] - BAR) / CARD
    x = min(max(alien["x"] + 0.5, across - 1), size["width"] + 1 - across)
    y = min(max(alien["y"] + 0.5, down - 1), size["height"] + 1 - down)
    pixel = MIDDLE[0] + (alien["x"] + 0.5 - x) * CARD, MIDDLE[1] + (alien["y"] + 0.5 - y) * CARD
    return SimpleNamespace(view=(x, y, CARD), pixel=pixel)


def heading(page):
    return page.locator("#sidebar h1")


@contextmanager
def retitled(site, movie, title):
    def write(title, revision):
        site.sql(
            "UPDATE catalog_movie SET title = :title WHERE id = :id", title=title, id=movie["id"]
        )
        site.sql("UPDATE catalog_revision SET name = :name", name=revision)

    [(revision,)] = site.sql("SELECT name FROM catalog_revision")
    write(title, "retitled")
    try:
        yield
    finally:
        write(movie["title"], revision)


def test_titles_never_overlap_and_the_best_known_come_first(chart):
    for path in ("/", "/?at=14,12,13", "/?at=14,12,45", "/?at=14,12,70", "/?at=14,12,90"):
        lines = chart.open(path).texts()
        assert len(lines) > 10
        assert [
            (one["text"], other["text"])
            for one, other in combinations(lines, 2)
            if max(one["left"], other["left"]) < min(one["right"], other["right"])
            and max(one["top"], other["top"]) < min(one["bottom"], other["bottom"]) - 1
        ] == []
        if path == "/":
            assert {line["text"] for line in lines} & {"Forrest Gump", "Pulp Fiction"}


def test_drag_wheel_and_keys_move_the_view_and_its_outline(chart, page):
    def drag():
        page.mouse.move(*MIDDLE)
        page.mouse.down()
        page.mouse.move(MIDDLE[0] - 100, MIDDLE[1] + 50, steps=3)
        page.mouse.up()

    chart.open("/?at=10,10,50")
    assert chart.view_after(drag) == (12, 9, 50)
    assert chart.view_after(lambda: page.mouse.wheel(0, -240)) == (11, 9.5, 100)
    assert chart.view_after(lambda: page.keyboard.press("-")) == (11, 9.5, 50)
    assert chart.view_after(lambda: page.keyboard.press("Shift+ArrowDown")) == (11, 12.7, 50)
    expect(page.locator(".view-outline")).to_have_attribute("y", "5.26")

    overview = page.locator("svg[data-overview]")
    _, _, width, height = map(int, overview.get_attribute("viewBox").split())
    assert chart.view_after(overview.click) == pytest.approx((width / 2, height / 2, 50), abs=0.2)


def test_a_search_is_pinned_and_flown_to_and_back_retraces_the_way(new_page, alien, framed):
    page = new_page()
    chart = Map(page).open("/")
    page.get_by_role("combobox", name="Find a movie").fill("alien")
    expect(page.locator("#pins")).to_contain_text("results for “alien”")
    chart.find("1")
    page.get_by_role("option", name="Alien 1979").click()
    expect(page).to_have_title("Alien (1979) · MOVSOM")
    page.wait_for_function("() => texts.some(line => line.text === '1979')")
    assert chart.find("Alien") == pytest.approx(framed.pixel, abs=15)
    expect(page).to_have_url(f"/movies/{alien['id']}/")

    page.locator("[data-marks=kin] a").first.click()
    expect(heading(page)).to_have_text(alien["kin"][0]["title"])
    page.go_back()
    expect(heading(page)).to_have_text("Alien")
    page.go_back()
    expect(page.locator("#welcome")).to_be_visible()
    expect(page.locator("#pins")).to_contain_text("results for “alien”")


def test_a_card_is_previewed_and_a_click_selects_and_centres_it(chart, page, alien, framed):
    chart.open(f"/?at={alien['x'] + 2.5},{alien['y'] - 0.5},{CARD}")
    card = chart.find("Alien")
    page.mouse.move(*card)
    expect(page.locator("#preview")).to_contain_text("1979 · Horror, Sci-Fi")
    page.mouse.click(*card)
    expect(heading(page)).to_have_text("Alien")
    assert chart.find("Alien") == pytest.approx(framed.pixel, abs=15)

    view = chart.view_after(page.get_by_role("link", name="Close this movie").click)
    assert view == pytest.approx(framed.view, abs=0.02)
    expect(page).to_have_title("Every movie on one map · MOVSOM")
    expect(page).to_have_url(re.compile(r"\d/\?at="))
    page.locator("#serendipity").click()
    expect(page.locator("#movie")).to_be_visible()


@pytest.fixture(scope="module")
def top_movie(live_site):
    """One in the middle of the map's first row."""
    visitor = Browser(live_site.url)
    key = visitor.get("/api/v1/map/").json()["key"]
    tile = visitor.get(f"/api/v1/maps/{key}/tiles/0/0/0/").json()
    return min(tile["movies"], key=lambda movie: (movie["y"], abs(movie["x"] - 12)))


@pytest.mark.parametrize(("device", "card"), [({}, CARD), (PHONE, 104)])
def test_a_movie_at_the_edge_has_one_cell_to_spare(new_page, top_movie, device, card):
    page = new_page(**device, reduced_motion="reduce")
    chart = Map(page).open(f"/movies/{top_movie['id']}/")

    def cells_above_the_first_title(scale):
        titles = [line for line in chart.texts() if line["bottom"] > BAR + scale * 1.1]
        return (min(line["top"] for line in titles) - BAR) / scale

    assert 1 < cells_above_the_first_title(card) < 1.5
    _, y, scale = chart.view_after(lambda: page.keyboard.press("+"))
    in_sight = page.evaluate("map.offsetHeight - (handle.offsetHeight && panel.offsetHeight)")
    assert -1.02 < y - in_sight / 2 / scale < 0


def test_a_movie_on_the_shore_is_flown_to(chart, page, alien):
    held = []
    page.route("**/sidebar/", lambda route: held.append(route))
    chart.open(f"/movies/{alien['id']}/")
    link = page.locator("[data-marks=kin] a").first
    link.evaluate("link => link.dataset.y = -2")
    link.click()
    _, y, scale = chart.view_after(lambda: page.click("#zoom-in"))
    assert (y, scale) == (pytest.approx(-3 + (MIDDLE[1] - BAR) / 240, abs=0.02), 240)
    held[0].continue_()


def test_signposts_lie_between_the_rows_of_cards(chart, alien):
    lines = chart.open(f"/movies/{alien['id']}/?at={alien['x'] + 8},10.3,{CARD}").texts()
    [sign] = [line for line in lines if line["text"] == "Alien"]
    row = 10.3 + ((sign["top"] + sign["bottom"]) / 2 - MIDDLE[1]) / CARD
    assert row == pytest.approx(round(row), abs=0.03)


@pytest.mark.parametrize("device", [{}, PHONE])
def test_nothing_scrolls_under_the_close_button(new_page, alien, device):
    page = new_page(**device, reduced_motion="reduce")
    Map(page).open(f"/movies/{alien['id']}/")
    button, body = (page.locator(part).bounding_box() for part in ("#deselect", "#sidebar"))
    assert button["y"] + button["height"] <= body["y"]


def test_the_latest_click_wins(chart, page, alien):
    slow, quick = alien["kin"][:2]
    held = []
    page.route(f"**/movies/{slow['id']}/sidebar/", lambda route: held.append(route))
    chart.open(f"/movies/{alien['id']}/")
    for movie in (slow, quick):
        page.locator(f"[data-marks=kin] [data-movie='{movie['id']}']").click()
    expect(heading(page)).to_have_text(quick["title"])
    with page.expect_request_finished(lambda request: request == held[0].request):
        held[0].continue_()
    expect(heading(chart.settle().page)).to_have_text(quick["title"])


def test_arrow_keys_go_from_movie_to_movie_and_announce_it(chart, page, alien):
    there, back = ("Right", "Left") if alien["x"] < 10 else ("Left", "Right")
    chart.open(f"/movies/{alien['id']}/")
    page.locator("#canvas").press(f"Arrow{there}")
    expect(heading(page)).not_to_have_text("Alien")
    expect(page.locator("#announcer")).to_contain_text(heading(page).inner_text())
    page.keyboard.press(f"Arrow{back}")
    expect(page.locator("#announcer")).to_have_text("Alien, 1979")


def test_a_rating_and_a_tag_show_on_the_map_at_once(chart, page, live_site, alien):
    member = live_site.new_member(page)
    chart.open("/")
    page.get_by_role("combobox", name="Find a movie").fill("alien")
    page.get_by_role("option", name="Alien 1979").click()
    page.locator(".answer").get_by_role("radio", name="4.5 stars").check()
    chart.find("★ 4.5")
    assert any(re.fullmatch(r"☆ \d\.\d", line["text"]) for line in chart.texts())

    expect(page.locator(".answer")).to_contain_text("You gave it 4.5")
    page.get_by_label("Add a tag").fill("<b>grim & wet")
    page.keyboard.press("Enter")
    page.locator("a[data-tag='<b>grim & wet']").click()
    expect(page.locator("#legend strong")).to_have_text("Tag: <b>grim & wet")
    page.reload()
    expect(page.locator("#legend .steps")).to_have_text("1 movie")
    member.delete(f"/api/v1/movies/{alien['id']}/tags/<b>grim & wet/")


def test_every_lens_colours_the_map_and_has_a_legend_and_an_address(chart, page):
    chart.open("/")
    pictures = set()
    for lens in ("for-me", "mine", "decade", "popularity", "average", "umatrix"):
        page.get_by_text("Lenses").click()
        page.locator(f"[data-lens={lens}]").click()
        expect(page.locator("#legend .steps li").nth(3)).to_be_visible()
        expect(page).to_have_url(f"/?lens={lens}")
        pictures.add(chart.settle().page.evaluate("canvas.toDataURL()"))
    assert len(pictures) == 6
    page.go_back()
    expect(page.locator("#legend strong")).to_have_text("Average rating")


def test_picks_are_pinned_under_their_filters_and_for_the_part_in_sight(chart, page):
    chart.open("/?pins=for-you&genre=Horror&limit=3")
    picks = page.request.get("/api/v1/recommendations/?genre=Horror&limit=3").json()["results"]
    expect(page.locator("#pins li")).to_have_text([movie["title"] for movie in picks])
    page.get_by_text("Lenses").click()
    page.get_by_label("Light up a genre").select_option("War")
    page.reload()
    expect(page.locator("#legend strong")).to_have_text("Genre: War")
    expect(page.locator("#pins-page")).to_have_attribute("href", "/for-you/?genre=Horror&limit=3")

    chart.open("/?at=10,10,100")
    page.get_by_role("button", name="For you here").click()
    expect(page.locator("#pins")).to_contain_text("10 picks for you here")
    expect(page.locator("#pins-page")).to_have_attribute("href", re.compile("view=6,6,13,13"))
    chart.find("10")


def test_an_open_page_moves_to_a_new_version(chart, page, live_site, alien):
    chart.open(f"/movies/{alien['id']}/")
    with retitled(live_site, alien, "<i>Xeno"):
        page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        page.mouse.move(*chart.find("<i>Xeno"))
        expect(page.locator("#preview .title")).to_have_text("<i>Xeno")
        expect(heading(page)).to_have_text("<i>Xeno")
        assert "Alien" not in [line["text"] for line in chart.texts()]


def test_a_failed_map_says_so_and_can_be_tried_again(chart, page, page_errors):
    page.route("**/api/v1/maps/*/", lambda route: route.abort(), times=1)
    chart.open("/?at=nonsense&lens=constructor")
    page.get_by_role("button", name="Try again").click()
    page.wait_for_function("() => texts.length > 10")
    assert "ERR_FAILED" in page_errors.pop()


def test_on_a_phone_fingers_pinch_the_map_and_pull_up_the_sheet(new_page, alien):
    page = new_page(**PHONE, reduced_motion="reduce")
    chart = Map(page).open(f"/movies/{alien['id']}/")
    session = page.context.new_cdp_session(page)

    def touch(*moments):
        for kind, fingers in zip(("Start", "Move", "End"), (*moments, []), strict=True):
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            session.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )

    view = chart.view_after(lambda: touch([(95, 300), (295, 300)], [(145, 300), (245, 300)]))
    assert view[2] == 52

    rating = page.locator(".answer .rating")
    expect(page.get_by_text("Will you like it?")).to_be_in_viewport()
    expect(rating).not_to_be_in_viewport(ratio=0.5)
    touch([(250, 700)], [(250, 400)])
    expect(page.locator("[data-marks=kin] a").first).to_be_in_viewport()
    touch([(195, 124)], [(195, 500)])
    expect(page.locator("#handle")).to_have_attribute("aria-expanded", "false")


def test_a_movies_page_works_without_scripts(new_page, alien):
    page = new_page(**PHONE, java_script_enabled=False)
    page.goto(f"/movies/{alien['id']}/")
    expect(page.locator("#map")).to_be_hidden()
    page.locator("[data-marks=kin] a").first.click()
    expect(heading(page)).to_have_text(alien["kin"][0]["title"])
