"""Movies as lists show them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from movsom.catalog.models import Movie, MovieQuerySet
from movsom.explore.atlas import Atlas
from movsom.explore.viewer import Viewer
from movsom.latest import Latest
from recommender.evidence.surroundings import Kind

HUES = 12
READ_AHEAD = 10_000
KEPT_CARDS = 20_000


@dataclass
class Card:
    """A movie and its place. Each list fills in those of the later fields that it has."""

    movie: Movie
    x: int | None = None
    y: int | None = None
    hue: int = 0
    """Which of the style sheet's `HUES` is nearest that of the movie's region."""
    own_stars: float | None = None
    stars: float | None = None
    kind: Kind | None = None
    reason: str | None = None
    matched: str | None = None


_listed: Latest[dict[int, Card]] = Latest()


def card_of(atlas: Atlas | None, movie: Movie) -> Card:
    if atlas is None or (cell := atlas.cell(movie.pk)) is None:
        return Card(movie)
    degrees = next((region.hue for region in reversed(atlas.regions(cell))), 0)
    return Card(movie, *cell, hue=round(degrees * HUES / 360) % HUES)


def cards_of(atlas: Atlas | None, viewer: Viewer, movie_ids: Iterable[int]) -> list[Card]:
    """In the order given, less the movies that the viewer cannot see."""
    ids = list(movie_ids)
    listed = _listed.get(atlas.key, dict) if atlas else {}
    cards = {pk: listed[pk] for pk in ids if pk in listed}
    if unread := [pk for pk in ids if pk not in cards]:
        cards |= _read(atlas, Movie.objects.visible_to(viewer.user), unread)
    # Copies, since each list writes its own fields.
    return [Card(**vars(cards[pk])) for pk in ids if pk in cards]


def read_best_known(atlas: Atlas) -> None:
    """So that few requests have to read their cards."""
    best_known = np.argsort(-atlas.model.crowd.counts, kind="stable")[:READ_AHEAD]
    for part in np.array_split(best_known, 20):
        _read(atlas, Movie.objects.listed(), atlas.ids(part))


def with_own_stars(cards: list[Card], viewer: Viewer) -> list[Card]:
    """Apart from `cards_of`, since search as you type can do without reading the ratings."""
    for card in cards:
        card.own_stars = viewer.ratings.get(card.movie.pk)
    return cards


def _read(atlas: Atlas | None, movies: MovieQuerySet, ids: list[int]) -> dict[int, Card]:
    cards = {pk: card_of(atlas, one) for pk, one in movies.defer("synopsis").in_bulk(ids).items()}
    if atlas and len(listed := _listed.get(atlas.key, dict)) < KEPT_CARDS:
        listed |= {pk: card for pk, card in cards.items() if card.movie.is_listed}
    return cards
