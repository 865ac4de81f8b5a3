"""What everyone may know about a movie: opinion, tags and relatives."""

from bisect import bisect_left
from collections import Counter
from dataclasses import dataclass
from math import log

import numpy as np

from movsom.catalog.models import Movie
from movsom.explore.atlas import Atlas
from movsom.explore.cards import Card, card_of, cards_of
from movsom.explore.viewer import Viewer
from movsom.opinions.models import Tag
from movsom.opinions.services import fold_tag
from movsom.opinions.tags import tags_of
from recommender.evidence.crowd import HALF_STARS

CLOUD_SIZE = 30
TAG_SIZES = 4
KIN_SHOWN = 8


@dataclass(frozen=True)
class Opinion:
    count: int
    average: float
    deviation: float
    histogram: list[int]
    """How many gave 0.5 stars, 1 star, and so on to 5."""

    @property
    def agreement(self) -> str:
        if self.count < 5:
            return "too few to tell"
        words = ("people agree", "opinions vary", "opinions are divided")
        return words[(self.deviation > 0.8) + (self.deviation > 1.1)]


@dataclass(frozen=True)
class CloudTag:
    name: str
    count: int
    size: int
    is_own: bool


@dataclass(frozen=True)
class Details:
    card: Card
    regions: list[str]
    opinion: Opinion | None
    tags: list[CloudTag]
    kin: list[Card]


def details_of(atlas: Atlas | None, viewer: Viewer, movie: Movie) -> Details:
    card = card_of(atlas, movie)
    card.own_stars = viewer.ratings.get(movie.pk)
    tags = tag_cloud(atlas, viewer, movie)
    if atlas is None or (cell := atlas.cell(movie.pk)) is None:
        return Details(card, [], None, tags, [])
    regions = list(dict.fromkeys(region.name for region in atlas.regions(cell)))
    kin = cards_of(atlas, viewer, atlas.kin(movie.pk)[:KIN_SHOWN])
    return Details(card, regions, _opinion(atlas, movie), tags, kin)


def tag_cloud(atlas: Atlas | None, viewer: Viewer, movie: Movie) -> list[CloudTag]:
    """The most used tags and all of the viewer's own, similar ones side by side."""
    counts, own = tags_of(movie.pk, viewer.user.pk)
    if not movie.is_listed:
        # Others may have added it too, each believing it theirs alone.
        counts = Counter(own)
    ranked = sorted(counts, key=lambda name: (-counts[name], name))
    names = [name for rank, name in enumerate(ranked) if rank < CLOUD_SIZE or name in own]
    # A lone tag with two uses is not yet a large one.
    top = log(max([4, *counts.values()]))
    return [
        CloudTag(name, counts[name], round(log(counts[name]) / top * (TAG_SIZES - 1)), name in own)
        for name in (atlas.model.tag_order.arrange(names) if atlas else names)
    ]


def suggest_tags(atlas: Atlas | None, viewer: Viewer, start: str, limit: int = 10) -> list[str]:
    """The viewer's own tags that begin with `start`, then everyone's, most used first."""
    start = fold_tag(start)
    names: list[str] = []
    if viewer.member:
        own = Tag.objects.filter(member=viewer.member, name__startswith=start).order_by("name")
        names += own.values_list("name", flat=True).distinct()[: limit // 2]
    if atlas:
        known = atlas.model.facts.tags.names
        first, last = bisect_left(known, start), bisect_left(known, start + chr(0x10FFFF))
        uses = atlas.model.tag_order.movie_counts[first:last]
        names += [known[first + tag] for tag in np.argsort(-uses, kind="stable")[:limit]]
    return list(dict.fromkeys(names))[:limit]


def _opinion(atlas: Atlas, movie: Movie) -> Opinion | None:
    crowd, row = atlas.model.crowd, atlas.row(movie.pk)
    if row is None or not crowd.counts[row]:
        return None
    histogram, average = crowd.histograms[row], float(crowd.averages[row])
    variance = histogram @ (HALF_STARS - average) ** 2 / crowd.counts[row]
    return Opinion(int(crowd.counts[row]), average, float(variance**0.5), histogram.tolist())
