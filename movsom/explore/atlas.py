"""The published model, brought together with the catalogue as it is now.

A request takes one atlas at its start and uses it to its end.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from numpy.typing import ArrayLike, NDArray
from rest_framework import status
from rest_framework.exceptions import APIException

from movsom.catalog.models import Movie, current_revision
from movsom.explore.newcomers import Newcomer, settle_newcomers
from movsom.latest import Latest
from movsom.precompiled import precompiled
from movsom.training.published import Published, published
from recommender.facts import MovieFacts
from recommender.maps.movie_map import Region
from recommender.model import Model
from recommender.ratings import Profile
from recommender.rows import row_of

Cell = tuple[int, int]


class NotTrainedError(APIException):
    status_code = status.HTTP_503_SERVICE_UNAVAILABLE
    default_detail = "The first training has not finished yet."


@dataclass(frozen=True, eq=False)
class Atlas:
    version: Published
    revision: str
    present: NDArray[np.bool_]
    """For each row of the model, whether its movie is still listed."""
    runtimes: NDArray[np.int64]
    """For each row of the model, its minutes, or 0 when unknown."""
    newcomers: dict[int, Newcomer]

    @property
    def model(self) -> Model:
        return self.version.model

    @property
    def key(self) -> str:
        """Changes whenever an answer that is the same for everyone may change."""
        return f"{self.version.name}-{self.revision}"

    @cached_property
    def newcomer_facts(self) -> MovieFacts:
        return MovieFacts.of([newcomer.description for newcomer in self.newcomers.values()])

    @cached_property
    def genres(self) -> list[str]:
        """Those of the movies that everyone sees."""
        new = (one.description.genres for one in self.newcomers.values() if one.is_listed)
        return sorted({*self.model.facts.genres.names, *chain(*new)})

    def row(self, movie_id: int) -> int | None:
        return row_of(self.model.movie_ids, movie_id)

    def ids(self, rows: Iterable[int]) -> list[int]:
        return [int(self.model.movie_ids[row]) for row in rows]

    def mask(self, movie_ids: Iterable[int]) -> NDArray[np.bool_]:
        """For each row of the model, whether it is one of those movies."""
        rows = self.model.movie_rows(np.fromiter(movie_ids, np.int64))
        mask = np.zeros(len(self.present), bool)
        mask[rows[rows >= 0]] = True
        return mask

    def profile(self, movie_ids: ArrayLike, stars: ArrayLike) -> Profile:
        """Those ratings whose movies the model knows and everyone still sees."""
        rows = self.model.movie_rows(movie_ids)
        counted = np.append(self.present, False)[rows]
        return Profile.of(rows[counted], np.asarray(stars)[counted])

    def cell(self, movie_id: int) -> Cell | None:
        if movie_id in self.newcomers:
            return self.newcomers[movie_id].cell
        if (row := self.row(movie_id)) is None:
            return None
        x, y = self.model.movie_map.cells[row].tolist()
        return x, y

    def kin(self, movie_id: int) -> list[int]:
        """The ids of a movie's closest relatives, closest first."""
        if movie_id in self.newcomers:
            return self.ids(self.newcomers[movie_id].kin)
        if (row := self.row(movie_id)) is None:
            return []
        return self.ids(kin for kin in self.model.movie_map.kin[row] if kin >= 0)

    def regions(self, cell: Cell) -> list[Region]:
        """Those that hold a cell, widest first. The margin belongs to the nearest."""
        movie_map = self.model.movie_map
        if not movie_map.regions:
            return []
        x, y = min(max(cell[0], 0), movie_map.width - 1), min(max(cell[1], 0), movie_map.height - 1)
        return [movie_map.regions[region] for region in movie_map.region_grid[:, y, x]]


_atlas: Latest[Atlas] = Latest()


def current_atlas() -> Atlas | None:
    """None until a first version is published."""
    version = published()
    return atlas_of(version) if version else None


def atlas_of(version: Published) -> Atlas:
    revision = current_revision()
    return _atlas.get((version.name, revision), lambda: _build(version, revision))


def require_atlas() -> Atlas:
    if (atlas := current_atlas()) is None:
        raise NotTrainedError
    return atlas


def _build(version: Published, revision: str) -> Atlas:
    ids, is_listed, minutes = np.fromiter(chain(*_movie_rows()), np.int64).reshape(-1, 3).T
    rows = version.model.movie_rows(ids)
    trained = rows >= 0
    present = np.zeros(len(version.model.movie_ids), bool)
    runtimes = np.zeros(len(present), np.int64)
    present[rows[trained]], runtimes[rows[trained]] = is_listed[trained], minutes[trained]
    newcomers = settle_newcomers(version, ids[~trained].tolist())
    return Atlas(version, revision, present, runtimes, newcomers)


@precompiled
def _movie_rows() -> QuerySet[Movie, Any]:
    return Movie.objects.order_by("pk").values_list("pk", "is_listed", Coalesce("runtime", 0))
