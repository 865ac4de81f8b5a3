"""What the canvas shows to everyone, worked out once for each atlas."""

from collections.abc import Callable, Hashable
from dataclasses import asdict
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.ndimage import binary_closing, gaussian_filter

from movsom.catalog.models import Movie, cover_url
from movsom.explore.atlas import Atlas
from movsom.explore.mapview.land import Frame, packed, region_rasters, runs
from movsom.latest import Latest

Answer = dict[str, Any]

TILE_BLOCKS = 16
# The share of all movies that lie below each step of fame.
FAME_STEPS = (0.45, 0.7, 0.85, 0.93, 0.975, 0.993)


class Chart:
    """The listed movies, the best landmarks first. Every array here has an entry for each."""

    def __init__(self, atlas: Atlas) -> None:
        self.atlas = atlas
        self._newcomers = [movie for movie in atlas.newcomers.values() if movie.is_listed]
        self._answers: dict[Hashable, Answer] = {}
        model = atlas.model
        counts = np.append(model.crowd.counts[atlas.present], np.zeros(len(self._newcomers)))
        fits = model.typicality[atlas.present]
        weights = counts * np.append(fits, np.ones(len(self._newcomers)))
        self._order = np.argsort(-weights, kind="stable")
        self.counts = counts[self._order].astype(np.int64)
        self._weights = weights[self._order]
        self.ids = self.gather(model.movie_ids, lambda movie: movie.id)
        self.cells = self.gather(model.movie_map.cells, lambda movie: movie.cell).astype(np.int64)
        self.averages = self.gather(model.crowd.averages, lambda movie: np.nan)
        self.frame = Frame.around(model.movie_map, self.cells)
        self._spots = (self.cells - (self.frame.left, self.frame.top)) @ (1, self.frame.width)

    def gather(self, by_row: NDArray[Any], of_newcomer: Callable[[Any], Any]) -> NDArray[Any]:
        """Puts a value for each of the model's rows, and one for each newcomer, in our order."""
        new = np.array([of_newcomer(movie) for movie in self._newcomers], by_row.dtype)
        joined = np.concatenate([by_row[self.atlas.present], new.reshape(-1, *by_row.shape[1:])])
        return np.asarray(joined[self._order])

    def raster(self, values: ArrayLike) -> NDArray[np.float64]:
        raster = np.zeros(self.frame.height * self.frame.width)
        raster[self._spots] = values
        return raster.reshape(self.frame.height, self.frame.width)

    def haze(self, values: ArrayLike) -> NDArray[np.float64]:
        """A raster of the values, blurred over about an eightieth of the map."""
        return gaussian_filter(self.raster(values), max(1.2, self.frame.width / 80), truncate=2.5)

    @cached_property
    def density(self) -> NDArray[np.float64]:
        return self.haze(1)

    @cached_property
    def settled(self) -> NDArray[np.bool_]:
        """Where the movies are, with the spare cells among them."""
        return binary_closing(self.raster(1))

    def remember(self, name: Hashable, build: Callable[[], Answer]) -> Answer:
        if name not in self._answers:
            self._answers[name] = build()
        return self._answers[name]

    @cached_property
    def top_level(self) -> int:
        """The level at which one tile covers everything."""
        return ((max(self.frame.width, self.frame.height) - 1) // TILE_BLOCKS).bit_length()

    @cached_property
    def outline(self) -> Answer:
        """All that the first view needs, apart from titles."""
        movie_map = self.atlas.model.movie_map
        steps = np.quantile(self.counts, FAME_STEPS) if len(self.counts) else np.zeros(0)
        levels = region_rasters(movie_map, self.frame, self.raster(1))
        return {
            "frame": asdict(self.frame),
            "width": movie_map.width,
            "height": movie_map.height,
            "top_level": self.top_level,
            "regions": [asdict(region) for region in movie_map.regions],
            "levels": [runs(level) for level in levels],
            "fame": packed(self.raster(1 + np.searchsorted(steps, self.counts))),
        }

    def has_tile(self, level: int, column: int, row: int) -> bool:
        if level > self.top_level:
            return False
        side = TILE_BLOCKS << level
        return column * side < self.frame.width and row * side < self.frame.height

    def tile(self, level: int, column: int, row: int) -> Answer:
        """The best landmark in each of 16 by 16 blocks, which are 2 ** `level` cells wide."""
        blocks = (self.cells - (self.frame.left, self.frame.top)) >> level
        inside = np.flatnonzero((blocks // TILE_BLOCKS == (column, row)).all(axis=1))
        _, firsts = np.unique(blocks[inside] % TILE_BLOCKS @ (1, TILE_BLOCKS), return_index=True)
        return {"movies": self.entries(inside[np.sort(firsts)])}

    def entries(self, chosen: NDArray[np.intp]) -> list[Answer]:
        described = describe(self.ids[chosen].tolist())
        columns = (self.ids, self.cells, self.counts, self.averages, self._weights)
        return [
            entry(described[pk], *facts)
            for pk, *facts in zip(*(column[chosen].tolist() for column in columns), strict=True)
            if pk in described
        ]


def describe(movie_ids: list[int]) -> dict[int, Answer]:
    movies = Movie.objects.filter(pk__in=movie_ids).values("id", "title", "year", "genres", "cover")
    return {movie["id"]: {**movie, "cover": cover_url(movie["cover"])} for movie in movies}


def entry(
    described: Answer, cell: tuple[int, int], count: int = 0, average: float = 0, weight: float = 0
) -> Answer:
    x, y = cell
    return described | {
        "x": x,
        "y": y,
        "count": count,
        "weight": round(weight, 1),
        "average": round(average, 1) if count else None,
    }


_chart: Latest[Chart] = Latest()


def chart_of(atlas: Atlas) -> Chart:
    return _chart.get(atlas.key, lambda: Chart(atlas))
