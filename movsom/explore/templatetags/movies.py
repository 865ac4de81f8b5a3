"""Template tags for movies: the rating control and the geometry of the small charts."""

import re
from functools import cache
from html import escape
from typing import NamedTuple
from urllib.parse import quote

from django import template
from django.template.context import RequestContext
from django.template.defaultfilters import truncatechars
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from movsom.explore.cards import Card
from movsom.explore.details import CloudTag
from movsom.explore.prediction import Explained, Influence
from movsom.opinions.models.members import STARS
from movsom.templating import icon
from recommender.evidence.neighbours import Group

register = template.Library()

GROUP_SHAPES = {
    "liked": "M0-1.2 1.15 .8h-2.3z",
    "neutral": "M-.8-.8h1.6v1.6h-1.6z",
    "disliked": "M0 1.2 1.15-.8h-2.3z",
}
LONGEST_POSTER_TITLE = 44
# The style sheet's sizes of type, each after the most letters that it fits on a line.
POSTER_TYPES = ((9, "large"), (12, "medium"), (15, "small"))


class Sum(NamedTuple):
    baseline: float
    influences: list[Influence]
    rest: float
    total: float


@register.simple_tag
def movie_link(card: Card, hidden: bool = False) -> SafeString:
    """The map page flies to such a link's cell, and marks those that the sidebar names."""
    cell = "" if card.x is None else f' data-x="{card.x:d}" data-y="{card.y:d}"'
    movie = card.movie
    return mark_safe(
        f'<a href="/movies/{movie.pk:d}/" data-movie="{movie.pk:d}"{cell}{" hidden" * hidden}>'
        f"{escape(movie.title)}</a>"
    )


@register.filter
def poster_title(title: str) -> SafeString:
    """Stands in for a cover, in type that is small enough for its longest word."""
    title = truncatechars(title, LONGEST_POSTER_TITLE)
    longest = max(map(len, re.split(r"\s|(?<=-)", title)))
    size = next((name for letters, name in POSTER_TYPES if longest <= letters), "tiny")
    return format_html('<span class="type-{}">{}</span>', size, title)


@register.filter
def hidden_links(cards: list[Card]) -> SafeString:
    """For the map to mark."""
    return mark_safe("".join(movie_link(card, hidden=True) for card in cards))


@register.simple_tag(takes_context=True)
def rating(context: RequestContext, card: Card, where: str = "card") -> SafeString:
    """Ten half stars and a way to take them back. `where` keeps ids apart within a page.

    Long lists have hundreds of inputs, which a template loop is slow to write.
    """
    name = f"{where}-{card.movie.pk:d}"
    url, token = f"/movies/{card.movie.pk:d}/rate/", escape(str(context["csrf_token"]))
    return mark_safe(
        f'<form class="rating" method="post" action="{url}" hx-post="{url}" hx-swap="none"'
        ' hx-trigger="change" hx-sync="this:queue last">'
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{token}">'
        f'<fieldset><legend class="unseen">Your rating of {escape(card.movie.title)}</legend>'
        f'<span class="half-stars">{_half_stars(card.own_stars).format(name=name)}</span>'
        f'<input type="radio" name="stars" value="" id="{name}-0" class="unrate"'
        f' aria-label="No rating" title="Remove your rating"{" checked" * (not card.own_stars)}>'
        '</fieldset><noscript><button class="button small">Save</button></noscript></form>'
    )


@cache
def _half_stars(given: float | None) -> str:
    return "".join(
        f'<input type="radio" name="stars" value="{stars:g}" id="{{name}}-{stars * 2:g}"'
        f' aria-label="{stars:g} star{"s" * (stars != 1)}"{" checked" * (stars == given)}>'
        for stars in STARS
    )


@register.filter
def cloud_items(tags: list[CloudTag]) -> SafeString:
    """Written here, like the rating control, because a template loop is slow at it."""
    return mark_safe("\n".join(map(_cloud_item, tags)))


def _cloud_item(tag: CloudTag) -> str:
    name = escape(tag.name)
    remove = (
        f' <button name="remove" value="{name}" aria-label="Remove your tag {name}">'
        f"{icon('close')}</button>"
    )
    return (
        f'<li class="size-{tag.size:d}{" own" * tag.is_own}">'
        f'<a href="/?lens=tag&amp;tag={quote(tag.name, safe="")}" data-tag="{name}"'
        f' title="Given by {tag.count:d}. Show its movies on the map.">{name}</a>'
        f"{remove * tag.is_own}</li>"
    )


@register.filter
def percent_of_most(values: list[int]) -> list[int]:
    """Bar heights. A single rating still shows."""
    return [value and max(3, round(100 * value / max(values))) for value in values]


@register.simple_tag
def rounded_sum(prediction: Explained) -> Sum:
    """The terms of a prediction to two decimals, such that they still add up to it."""
    total, influences = round(float(prediction.stars), 2), prediction.influences
    terms = [prediction.baseline, *(one.effect for one in influences)]
    baseline, *effects = _round_to_total(
        [*terms, prediction.rest] if prediction.rest else terms, total
    )
    rest = effects.pop() if prediction.rest else 0
    rounded = [Influence(one.card, effect) for one, effect in zip(influences, effects, strict=True)]
    return Sum(baseline, rounded, rest, total)


def _round_to_total(terms: list[float], total: float) -> list[float]:
    """Where plain rounding misses the total, the terms that were the closest calls give way."""
    hundredths = [round(100 * term) for term in terms]
    missing = round(100 * total) - sum(hundredths)
    step = 1 if missing > 0 else -1
    closest_calls = sorted(range(len(terms)), key=lambda i: step * (hundredths[i] - 100 * terms[i]))
    for index in closest_calls[: abs(missing)]:
        hundredths[index] += step
    return [count / 100 for count in hundredths]


@register.simple_tag
def effect_bar(effect: float, prediction: Explained) -> SafeString:
    """A bar to the right of the middle for a gain, and to the left for a loss."""
    longest = max(0.1, abs(prediction.rest), *(abs(one.effect) for one in prediction.influences))
    width = 50 * abs(effect) / longest
    kind, left = ("loss", 50 - width) if effect < 0 else ("gain", 50)
    return mark_safe(
        f'<svg class="effect {kind}" viewBox="0 0 100 12" preserveAspectRatio="none"'
        f' aria-hidden="true"><rect x="{left:.1f}" y="2" width="{width:.1f}" height="8"/>'
        '<path d="M50 0v12"/></svg>'
    )


@register.simple_tag
def dots(nodes: list[list[int]]) -> str:
    """An SVG path with a dot at each node."""
    return "".join(f"M{x} {y}h0" for x, y in nodes)


@register.simple_tag
def group_markers(groups: list[Group], side: int) -> SafeString:
    """Each group as its opinion's shape, sized by its count, on a map of `side` nodes."""
    return mark_safe(
        "".join(
            f'<path class="group {group.opinion}" d="{GROUP_SHAPES[group.opinion]}"'
            f' transform="translate({group.x:.2f} {group.y:.2f})'
            f' scale({side * min(0.06, 0.022 * group.count**0.3):.2f})">'
            f"<title>{group.count:d} {group.opinion}</title></path>"
            for group in groups
        )
    )
