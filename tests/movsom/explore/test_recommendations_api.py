import re
from statistics import median

import pytest

from movsom.catalog.models import Movie, catalogue_changed
from movsom.explore.atlas import current_atlas
from movsom.opinions.models import Mark
from tests.movsom.explore.conftest import SCI_FI_FAN

pytestmark = pytest.mark.usefixtures("site")


def picks(client, query="", path="recommendations"):
    response = client.get(f"/api/v1/{path}/?{query}")
    assert response.status_code == 200, response.content
    return response.json()["results"]


def titles(movies):
    return {movie["title"] for movie in movies}


def test_picks_are_unrated_likeable_and_give_true_reasons(fan):
    results = picks(fan)
    assert len(results) == 20
    assert "Terminator 2: Judgment Day" in titles(results)
    assert not titles(results) & SCI_FI_FAN.keys()
    for pick in results:
        stars, title = re.fullmatch(
            r"Because you gave (\S+) stars to (.+)", pick["reason"]
        ).groups()
        assert SCI_FI_FAN[title] == float(stars) >= 4
        prediction = fan.get(f"/api/v1/movies/{pick['id']}/prediction/").json()
        assert pick["stars"] == pytest.approx(prediction["stars"], abs=1e-4)
        assert pick["kind"] == prediction["goodness"]["kind"]
        assert prediction["goodness"]["match"] != "poor"


def test_the_seen_the_unwanted_and_the_newly_rated_leave_the_list(fan, member, rate):
    first, second, third, *_ = picks(fan)
    Mark.objects.create(member=member, movie_id=first["id"], kind="seen")
    Mark.objects.create(member=member, movie_id=second["id"], kind="unwanted")
    rate(third["title"], 4)
    assert not titles(picks(fan, "limit=100")) & titles([first, second, third])


def test_the_dial_lowers_popularity(fan):
    atlas = current_atlas()
    familiar, serendipitous = (
        median(
            atlas.model.crowd.counts[atlas.row(pick["id"])] for pick in picks(fan, f"dial={dial}")
        )
        for dial in (0, 1)
    )
    assert serendipitous < 0.6 * familiar


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("genre=comedy&genre=War", lambda pick: {"Comedy", "War"} & {*pick["genres"]}),
        ("without_genre=Sci-Fi", lambda pick: "Sci-Fi" not in pick["genres"]),
        ("year_from=1970&year_to=1979", lambda pick: 1970 <= pick["year"] <= 1979),
        ("view=3,4,15,16", lambda pick: 3 <= pick["x"] <= 15 and 4 <= pick["y"] <= 16),
        ("kind=serendipitous", lambda pick: pick["kind"] == "serendipitous"),
    ],
)
def test_filters_hold(fan, query, holds):
    assert not all(map(holds, picks(fan)))
    results = picks(fan, query)
    assert results
    assert all(map(holds, results))


def test_filters_by_ratings_runtime_and_watchlist(fan, member, movie):
    atlas = current_atlas()
    counts = [atlas.model.crowd.counts[atlas.row(p["id"])] for p in picks(fan, "min_ratings=100")]
    assert min(counts) >= 100
    Mark.objects.create(member=member, movie=movie("Predator"), kind="watchlist")
    assert titles(picks(fan, "watchlist=true")) == {"Predator"}
    Movie.objects.filter(title="Jaws").update(runtime=124)
    catalogue_changed()
    assert titles(picks(fan, "max_runtime=124")) == {"Jaws"}
    assert picks(fan, "max_runtime=123") == picks(fan, "tag=no such tag") == []


@pytest.mark.parametrize(
    "query",
    [
        *("dial=nan", "dial=2", "view=1,2", "limit=0", "year_to=soon"),
        *("genre=Horor", "without_genre=Horor", "year_to=2000&year_from=2010"),
    ],
)
def test_a_bad_parameter_is_named(fan, query):
    response = fan.get(f"/api/v1/recommendations/?{query}")
    assert (response.status_code, list(response.json())) == (400, [query.split("=")[0]])


def test_quick_pick_needs_no_account(client, movie):
    results = picks(client, f"movie={movie('Toy Story').pk}&movie={movie('Alien').pk}", "quickpick")
    reasons = {pick["title"]: pick["reason"] for pick in results}
    assert reasons["Aliens"] == "Goes with Alien"
    assert reasons["Toy Story 2"] == "Goes with Toy Story"


def test_quick_pick_gives_the_like_of_a_movie_before_its_famous_contemporaries(client, movie):
    results = picks(client, f"movie={movie('Toy Story').pk}&limit=6", "quickpick")
    assert all("Children" in pick["genres"] for pick in results)


def test_serendipity_varies_and_is_never_a_rated_movie(fan):
    found = titles(fan.get("/api/v1/serendipity/").json() for _ in range(12))
    assert len(found) > 4
    assert not found & SCI_FI_FAN.keys()


def test_starters_come_from_all_over_the_map(client):
    starters, movie_map = picks(client, "limit=12", "starters"), current_atlas().model.movie_map
    quarters = {(2 * m["x"] // movie_map.width, 2 * m["y"] // movie_map.height) for m in starters}
    assert len(quarters) == 4


def test_a_new_tag_filters_at_once(fan, movie):
    fan.post(f"/movies/{movie('Jaws').pk}/tag/", {"name": "Bigger boat"})
    assert titles(picks(fan, "tag=bigger+BOAT")) == {"Jaws"}
