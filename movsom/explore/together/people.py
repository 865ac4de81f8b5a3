"""Circle mates' present ratings and places. Callers settle first who may be seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from django.core.cache.backends.locmem import LocMemCache
from django.db.models import Count, F, Max, OuterRef, QuerySet, Subquery, Sum
from django.db.models.functions import Lower
from numpy.typing import NDArray

from movsom.catalog.models import Movie
from movsom.explore.atlas import Atlas
from movsom.explore.viewer import OLDEST_FIRST
from movsom.members.circles.models import Seat
from movsom.members.circles.services import mates_of
from movsom.members.models import Member
from movsom.opinions.models import Rating
from movsom.precompiled import precompiled
from recommender.ratings import Profile

# Reading a club's ratings takes far longer than asking whether they have changed.
_histories = LocMemCache("histories", {"TIMEOUT": 3600, "OPTIONS": {"MAX_ENTRIES": 1000}})


@dataclass(frozen=True)
class History:
    """One member's ratings, by ascending movie id. `profile` holds those that the model knows."""

    movie_ids: NDArray[np.int64]
    stars: NDArray[np.float32]
    profile: Profile
    place: tuple[float, float] | None


@dataclass(frozen=True)
class Mate:
    id: int
    name: str
    stars: float | None


def mates_on(member: Member, movie: Movie) -> list[Mate]:
    """All mates with their stars for a movie: most stars first, and those with none last."""
    if not _seats_of(member.pk):
        return []
    stars = Rating.objects.filter(member=OuterRef("pk"), movie=movie).values("stars")
    mates = mates_of(member).annotate(stars=Subquery(stars)).order_by(Lower("username"))
    found = (Mate(*row) for row in mates.values_list("pk", "username", "stars"))
    return sorted(found, key=lambda mate: -(mate.stars or 0))


def histories_of(atlas: Atlas, member_ids: Sequence[int]) -> list[History]:
    """In the order given, and as they are now."""
    ratings = Rating.objects.filter(member__in=member_ids)
    # The sum notices changes that bypass `saved_at`, such as a merge of two movies.
    stamps = ratings.values_list("member").annotate(
        count=Count("*"), latest=Max("saved_at"), checksum=Sum(F("stars") * F("movie"))
    )
    keys = {
        member: f"{atlas.key}:{member}:{count}:{latest.timestamp()}:{checksum}"
        for member, count, latest, checksum in stamps
    }
    known = _histories.get_many(keys.values())
    if stale := [member for member, key in keys.items() if key not in known]:
        changed = Rating.objects.filter(member__in=stale).order_by(*OLDEST_FIRST)
        rows = changed.values_list("member", "movie", "stars")
        table = np.fromiter(chain.from_iterable(rows.iterator()), float).reshape(-1, 3)
        fresh = {keys[member]: _history(atlas, table[table[:, 0] == member]) for member in stale}
        _histories.set_many(fresh)
        known |= fresh
    unrated = _history(atlas, np.empty((0, 3)))
    return [known[keys[member]] if member in keys else unrated for member in member_ids]


def _history(atlas: Atlas, table: NDArray[np.float64]) -> History:
    ids, stars = table[:, 1].astype(np.int64), table[:, 2].astype(np.float32)
    profile = atlas.profile(ids, stars)
    order = ids.argsort()
    return History(ids[order], stars[order], profile, atlas.model.member_map.place(profile))


@precompiled
def _seats_of(member_id: int) -> QuerySet[Seat, Any]:
    return Seat.objects.filter(member=member_id).values_list("pk")
