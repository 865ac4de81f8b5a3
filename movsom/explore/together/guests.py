"""What each person brings to a movie night."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from movsom.explore.atlas import Atlas
from movsom.explore.together.people import History, histories_of
from movsom.members.models import Member
from movsom.opinions.models import Mark
from recommender.recommending.recommender import DISLIKED_BELOW, Picks
from recommender.rows import rows_of

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class Vote:
    """`stars` are predicted, unless `is_rated`."""

    id: int
    name: str
    stars: float
    is_rated: bool
    has_seen: bool


@dataclass(frozen=True)
class Guest:
    atlas: Atlas
    member: Member
    history: History
    marked_seen: list[int]
    unwanted: list[int]

    @cached_property
    def picks(self) -> Picks:
        return self.atlas.model.recommender.for_profile(self.history.profile)

    @cached_property
    def seen(self) -> Ids:
        return np.union1d(self.history.movie_ids, np.array(self.marked_seen, np.int64))

    @property
    def vetoes(self) -> Ids:
        """The movies that they have turned down, or rated and disliked."""
        disliked = self.history.movie_ids[self.history.stars < DISLIKED_BELOW]
        return np.concatenate([disliked, np.array(self.unwanted, np.int64)])

    def stars_of_newcomers(self) -> NDArray[np.float32]:
        """Their own where they have rated one, in the order of the atlas's newcomers."""
        stars = self.picks.taste.stars_of_new(self.atlas.newcomer_facts).copy()
        own = rows_of(self.history.movie_ids, list(self.atlas.newcomers))
        stars[own >= 0] = self.history.stars[own[own >= 0]]
        return stars

    def vote(self, movie_id: int, stars: float) -> Vote:
        is_rated = movie_id in self.history.movie_ids
        return Vote(self.member.pk, self.member.username, stars, is_rated, movie_id in self.seen)


def guests_of(atlas: Atlas, coming: list[Member]) -> list[Guest]:
    ids = [member.pk for member in coming]
    seen: defaultdict[int, list[int]] = defaultdict(list)
    unwanted: defaultdict[int, list[int]] = defaultdict(list)
    marks = Mark.objects.filter(member__in=ids).exclude(kind=Mark.Kind.WATCHLIST)
    for member_id, kind, movie in marks.values_list("member", "kind", "movie"):
        (seen if kind == Mark.Kind.SEEN else unwanted)[member_id].append(movie)
    return [
        Guest(atlas, member, history, seen[member.pk], unwanted[member.pk])
        for member, history in zip(coming, histories_of(atlas, ids), strict=True)
    ]
