"""A member's lists, searched, sorted and cut into pages."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Generic, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import Count, F, Q, QuerySet
from django.db.models.functions import Lower

from movsom.catalog.models import Movie
from movsom.explore.adviser import Adviser
from movsom.explore.atlas import Atlas
from movsom.explore.cards import Card, cards_of, with_own_stars
from movsom.explore.finding import search_of
from movsom.explore.viewer import Viewer
from movsom.members.models import Member
from movsom.opinions.models import Mark
from movsom.opinions.services import fold_tag

Item = TypeVar("Item")

PAGE_SIZE = 48
SEARCH_HITS = 500

NEWEST_FIRST = F("date").desc(nulls_last=True)
ORDERS: dict[str, tuple[str, list[Any]]] = {
    "predicted": ("Best for you first", [NEWEST_FIRST]),
    "newest": ("Latest first", [NEWEST_FIRST]),
    "oldest": ("Earliest first", [F("date").asc(nulls_last=True)]),
    "highest": ("Most stars first", ["-stars", NEWEST_FIRST]),
    "lowest": ("Fewest stars first", ["stars", NEWEST_FIRST]),
    "title": ("By title", [Lower("title"), "year"]),
    "year": ("By year of release", [F("year").desc(nulls_last=True), Lower("title")]),
}
RATING_SORTS = ["newest", "oldest", "highest", "lowest", "title", "year"]
MARK_SORTS = ["predicted", "newest", "oldest", "title", "year"]


@dataclass(frozen=True)
class Browsing:
    """Which part of a list is wanted. An empty `sort` is the list's usual one."""

    q: str = ""
    sort: str = ""
    page: int = 1
    limit: int = PAGE_SIZE
    stars: float | None = None


@dataclass
class Entry(Card):
    date: datetime | None = None
    """When it was rated, tagged or put on the list."""


@dataclass(frozen=True)
class Listing(Generic[Item]):
    results: list[Item]
    page: Page[Any]
    sort: str = ""


def my_ratings(atlas: Atlas | None, viewer: Viewer, browsing: Browsing) -> Listing[Entry]:
    stars = {"ratings__stars": browsing.stars} if browsing.stars else {}
    movies = _visible(viewer).filter(ratings__member=viewer.signed_in, **stars)
    dated = movies.annotate(date=F("ratings__rated_at"), stars=F("ratings__stars"))
    return _listing(atlas, viewer, dated, browsing, "newest")


def my_marks(atlas: Atlas | None, viewer: Viewer, kind: str, browsing: Browsing) -> Listing[Entry]:
    movies = _visible(viewer).filter(marks__member=viewer.signed_in, marks__kind=kind)
    usual = "predicted" if kind == Mark.Kind.WATCHLIST else "newest"
    return _listing(atlas, viewer, movies.annotate(date=F("marks__marked_at")), browsing, usual)


def my_tagged(atlas: Atlas | None, viewer: Viewer, name: str, browsing: Browsing) -> Listing[Entry]:
    movies = _visible(viewer).filter(tags__member=viewer.signed_in, tags__name=fold_tag(name))
    return _listing(atlas, viewer, movies.annotate(date=F("tags__tagged_at")), browsing, "newest")


def my_tags(member: Member, browsing: Browsing) -> Listing[Any]:
    """Each with its `name` and `count`, most used first."""
    tags = member.tags.filter(name__contains=fold_tag(browsing.q)).values("name")
    counted = tags.annotate(count=Count("pk")).order_by("-count", "name")
    page = Paginator(counted, browsing.limit).get_page(browsing.page)
    return Listing(list(page), page)


def list_sizes(member: Member) -> list[tuple[str, str, int]]:
    """Each list's name, label and length."""
    marks = dict(member.marks.values_list("kind").annotate(Count("pk")))
    return [
        ("ratings", "Ratings", member.ratings.count()),
        *((kind.value, kind.label, marks.get(kind, 0)) for kind in Mark.Kind),
        ("tags", "Tags", member.tags.values("name").distinct().count()),
    ]


def _listing(
    atlas: Atlas | None, viewer: Viewer, movies: QuerySet[Any], browsing: Browsing, usual_sort: str
) -> Listing[Entry]:
    if browsing.q:
        # The index forgives accents and slips, but it keeps to the best known of many matches.
        hits = [hit.id for hit in search_of(atlas).find(browsing.q, SEARCH_HITS)]
        movies = movies.filter(Q(pk__in=hits) | Q(title__icontains=browsing.q))
    sort = browsing.sort or usual_sort
    rows: Any = movies.order_by(*ORDERS[sort][1], "-pk").values_list("pk", "date")
    adviser = Adviser(atlas, viewer) if atlas else None
    if adviser and sort == "predicted":
        stars = adviser.predicted_stars([movie for movie, _ in rows]) | viewer.ratings
        rows = sorted(rows, key=lambda row: -stars.get(row[0], 0))
    page = Paginator(rows, browsing.limit).get_page(browsing.page)
    dates = dict(page)
    if adviser:
        cards = adviser.cards(list(dates))
    else:
        cards = with_own_stars(cards_of(None, viewer, dates), viewer)
    return Listing([Entry(**vars(card), date=dates[card.movie.pk]) for card in cards], page, sort)


def _visible(viewer: Viewer) -> QuerySet[Movie]:
    return Movie.objects.visible_to(viewer.user)
