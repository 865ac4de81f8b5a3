import random
import re
from decimal import Decimal
from types import SimpleNamespace

import pytest
from django.template.loader import render_to_string

from movsom.catalog.models import Movie
from movsom.explore.cards import Card
from movsom.explore.details import CloudTag
from movsom.explore.prediction import Influence
from movsom.explore.templatetags.movies import cloud_items, poster_title

SOLARIS = Movie(pk=1, title="Solaris", year=1972)


def why(baseline, effects, rest):
    prediction = SimpleNamespace(
        baseline=baseline,
        influences=[Influence(Card(SOLARIS), effect) for effect in effects],
        rest=rest,
        stars=baseline + sum(effects) + rest,
    )
    context = {"prediction": prediction, "csrf_token": "mask"}
    return render_to_string("explore/sidebar/why.html", context)


def figures(page):
    return [Decimal(text.replace("−", "-")) for text in re.findall(r'"number">(.*?)<', page)]


@pytest.mark.parametrize("has_rest", [False, True])
def test_the_why_column_adds_up_as_shown_and_no_figure_moves_more_than_a_step(has_rest):
    chance = random.Random(1)
    for _ in range(500):
        baseline, spread = chance.uniform(2, 4), chance.choice([0.005, 0.05, 0.3])
        effects = [chance.gauss(0, spread) for _ in range(chance.randint(0, 5))]
        rest = chance.gauss(0, spread) * has_rest
        *shown, total = figures(why(baseline, effects, rest))

        assert sum(shown) == total
        assert str(total) == f"{baseline + sum(effects) + rest:.2f}"
        assert has_rest or len(shown) == 1 + len(effects)
        for figure, exact in zip([*shown, 0], [baseline, *effects, rest], strict=False):
            assert abs(float(figure) - exact) <= 0.01


def test_the_closest_call_gives_way():
    assert list(map(str, figures(why(3.002, [0.104, 0.103], 0)))) == [
        "3.00",
        "0.11",
        "0.10",
        "3.21",
    ]


def test_a_why_row_has_its_movies_year():
    assert 'Solaris</a> <span class="quiet small">1972</span>' in why(3, [0.1], 0)


@pytest.mark.parametrize(
    ("kind", "is_named"), [("familiar", True), ("neutral", False), ("serendipitous", True)]
)
def test_the_neutral_kind_goes_unnamed(kind, is_named):
    context = {
        "card": Card(SOLARIS, stars=4, kind=kind),
        "details": {"card": Card(SOLARIS)},
        "prediction": {
            "rating_count": 1,
            "stars": 4,
            "low": 3,
            "high": 5,
            "goodness": {"kind": kind},
        },
        "movie": SOLARIS,
        "viewer": SimpleNamespace(ratings={2: 4}, marked=lambda kind: []),
        "csrf_token": "mask",
    }
    for name in ("explore/parts/card.html", "explore/sidebar/verdict.html"):
        assert (kind in render_to_string(name, context)) == is_named


@pytest.mark.parametrize(
    ("title", "size"),
    [("Spider-Man Returns", "large"), ("Independence Day", "medium"), ("Koyaanisqatsi", "small")],
)
def test_a_placeholder_covers_type_suits_its_longest_word(title, size):
    assert poster_title(title) == f'<span class="type-{size}">{title}</span>'


def test_a_tag_stays_text_in_the_cloud():
    written = cloud_items([CloudTag('"><b>&', count=2, size=1, is_own=True)])
    assert written.count("&quot;&gt;&lt;b&gt;&amp;") == 4
    assert "tag=%22%3E%3Cb%3E%26" in written
    assert "<b>" not in written
