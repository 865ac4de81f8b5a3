"""Whoever is looking: a member, or a visitor whose ratings live in their session."""

from dataclasses import dataclass
from typing import Any, Self

from django.contrib.auth.models import AnonymousUser
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import PermissionDenied
from django.db.models import F, QuerySet
from django.http import HttpRequest
from django.utils.functional import cached_property
from rest_framework.request import Request

from movsom.catalog.models import Movie
from movsom.members.models import Member
from movsom.opinions import services, visitors
from movsom.opinions.models import Mark, Rating
from movsom.precompiled import precompiled

# The order in which the models expect a profile.
OLDEST_FIRST = (F("rated_at").asc(nulls_first=True), F("pk"))


@dataclass(frozen=True)
class Viewer:
    user: Member | AnonymousUser
    session: SessionBase

    @classmethod
    def of(cls, request: HttpRequest | Request) -> Self:
        return cls(request.user, request.session)

    @property
    def member(self) -> Member | None:
        return self.user if isinstance(self.user, Member) else None

    @property
    def signed_in(self) -> Member:
        if self.member is None:
            raise PermissionDenied
        return self.member

    @cached_property
    def ratings(self) -> dict[int, float]:
        """Stars by movie id as they are now, oldest first."""
        if self.member is None:
            return visitors.sample_ratings(self.session) | visitors.own_ratings(self.session)
        return dict(_ratings_of(self.member.pk))

    @property
    def uses_sample(self) -> bool:
        return self.member is None and bool(visitors.sample_ratings(self.session))

    def marked(self, *kinds: str) -> list[int]:
        """The ids of the movies on those lists."""
        return [movie for movie, kind in self._marks if kind in kinds]

    def rate(self, movie: Movie, stars: float | None) -> None:
        """None takes the rating back."""
        if self.member is None:
            if stars is None:
                visitors.unrate(self.session, movie)
            else:
                visitors.rate(self.session, movie, stars)
        elif stars is None:
            services.unrate_movie(self.member, movie)
        else:
            services.rate_movie(self.member, movie, stars)

    @cached_property
    def _marks(self) -> list[tuple[int, str]]:
        return _marks_of(self.member.pk) if self.member else []


@precompiled
def _ratings_of(member_id: int) -> QuerySet[Rating, Any]:
    ratings = Rating.objects.filter(member=member_id).order_by(*OLDEST_FIRST)
    return ratings.values_list("movie", "stars")


@precompiled
def _marks_of(member_id: int) -> QuerySet[Mark, Any]:
    return Mark.objects.filter(member=member_id).values_list("movie", "kind")
