"""What a list may be narrowed by. Pages and the API read the same query parameters."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np
from django.http import QueryDict
from numpy.typing import ArrayLike, NDArray
from rest_framework import serializers

from movsom.catalog.spelling import GENRES
from movsom.explore.adviser import Adviser
from movsom.explore.atlas import Atlas
from movsom.opinions.models import Mark
from movsom.opinions.services import fold_tag
from movsom.opinions.tags import entered_tags
from recommender.facts import Labels, MovieFacts
from recommender.recommending.recommender import DEFAULT_DIAL

Mask = NDArray[np.bool_]


def _names(help_text: str) -> serializers.ListField:
    name = serializers.CharField(max_length=100, allow_blank=True)
    return serializers.ListField(child=name, max_length=40, required=False, help_text=help_text)


def _number(help_text: str, most: int = 9999) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=most, required=False, help_text=help_text
    )


class FilterQuery(serializers.Serializer[Any]):
    genre = _names("Has any of these genres")
    without_genre = _names("Has none of these genres")
    tag = _names("Has any of these tags")
    year_from = _number("The earliest year")
    year_to = _number("The latest year")
    min_ratings = _number("The least number of ratings", 10**9)
    max_runtime = _number("The most minutes. Movies of unknown length are left out.")
    view = serializers.RegexField(
        r"^-?[0-9]{1,5}(,-?[0-9]{1,5}){3}$",
        required=False,
        help_text="A part of the map, as the cells left,top,right,bottom",
    )
    watchlist = serializers.BooleanField(required=False, help_text="Only from the watchlist")
    # A float field would let NaN through its bounds.
    dial = serializers.DecimalField(
        None,
        None,
        min_value=0,
        max_value=1,
        required=False,
        help_text=f"From 0, familiar, to 1, serendipitous. By default {DEFAULT_DIAL}.",
    )

    def validate_genre(self, names: list[str]) -> list[str]:
        known = {name.casefold() for name in ("", *GENRES, *self.context["atlas"].genres)}
        for name in names:
            if name.casefold() not in known:
                raise serializers.ValidationError(f"There is no genre “{name}”.")
        return names

    validate_without_genre = validate_genre

    def validate(self, values: dict[str, Any]) -> dict[str, Any]:
        if 0 < values.get("year_to", 0) < values.get("year_from", 0):
            raise serializers.ValidationError({"year_to": ["It is before year_from."]})
        return values


@dataclass(frozen=True)
class Filters:
    genre: list[str] = field(default_factory=list)
    without_genre: list[str] = field(default_factory=list)
    tag: list[str] = field(default_factory=list)
    year_from: int = 0
    year_to: int = 0
    min_ratings: int = 0
    max_runtime: int = 0
    view: str = ""
    watchlist: bool = False
    dial: float = DEFAULT_DIAL

    @classmethod
    def read(cls, query: QueryDict, atlas: Atlas) -> Self:
        """Raises DRF's ValidationError, which names the parameter."""
        serializer = FilterQuery(data=query, context={"atlas": atlas})
        serializer.is_valid(raise_exception=True)
        values = {name: value for name, value in serializer.validated_data.items() if value}
        for name in values.keys() & {"genre", "without_genre", "tag"}:
            values[name] = [label for label in values[name] if label]
        values["dial"] = float(serializer.validated_data.get("dial", DEFAULT_DIAL))
        return cls(**values)

    @property
    def narrow(self) -> bool:
        """Whether they leave anything out."""
        return self != type(self)(dial=self.dial)

    def rows(self, adviser: Adviser) -> Mask:
        """The model's rows that pass and are still listed."""
        atlas = adviser.atlas
        counts, cells = atlas.model.crowd.counts, atlas.model.movie_map.cells
        passing = atlas.present & self._passing(
            atlas.model.movie_ids, atlas.model.facts, counts, atlas.runtimes, cells
        )
        if self.watchlist:
            passing &= atlas.mask(adviser.viewer.marked(Mark.Kind.WATCHLIST))
        return passing

    def newcomers(self, adviser: Adviser) -> list[int]:
        """The ids of the newcomers that pass."""
        atlas = adviser.atlas
        newcomers = atlas.newcomers.values()
        runtimes = np.array([newcomer.runtime or 0 for newcomer in newcomers], np.int64)
        cells = np.array([newcomer.cell for newcomer in newcomers], np.int16).reshape(-1, 2)
        passing = self._passing(
            list(atlas.newcomers), atlas.newcomer_facts, np.zeros_like(runtimes), runtimes, cells
        )
        wanted = set(adviser.viewer.marked(Mark.Kind.WATCHLIST))
        return [
            newcomer.id
            for newcomer, passes in zip(newcomers, passing, strict=True)
            if passes and (newcomer.id in wanted if self.watchlist else newcomer.is_listed)
        ]

    @cached_property
    def _tagged(self) -> list[int]:
        """Members' tags count at once, before a training has seen them."""
        tags = entered_tags().filter(name__in=map(fold_tag, self.tag))
        return list(tags.values_list("movie", flat=True))

    def _passing(
        self,
        ids: ArrayLike,
        facts: MovieFacts,
        counts: NDArray[np.int64],
        runtimes: NDArray[np.int64],
        cells: NDArray[np.int16],
    ) -> Mask:
        passing = (counts >= self.min_ratings) & (facts.years >= self.year_from)
        if self.year_to:
            passing &= (facts.years > 0) & (facts.years <= self.year_to)
        if self.max_runtime:
            passing &= (runtimes > 0) & (runtimes <= self.max_runtime)
        if self.genre:
            passing &= _with_genre(facts.genres, self.genre)
        if self.without_genre:
            passing &= ~_with_genre(facts.genres, self.without_genre)
        if self.tag:
            passing &= facts.tags.movies_with(map(fold_tag, self.tag)) | np.isin(ids, self._tagged)
        if self.view:
            corners = np.array(self.view.split(","), int)
            passing &= ((cells >= corners[:2]) & (cells <= corners[2:])).all(axis=1)
        return np.asarray(passing)


def _with_genre(genres: Labels, names: list[str]) -> Mask:
    wanted = {name.casefold() for name in names}
    return genres.movies_with(name for name in genres.names if name.casefold() in wanted)
