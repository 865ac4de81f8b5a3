"""The island on which the map's cells lie."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from recommender.maps.movie_map import MovieMap

SEA = -1
SHORE_SHARE = 0.06
LEAST_SHORE = 1.5
# Bays and capes: how many times each wave goes round the island, its height and its phase.
COAST_WAVES = ((3, 0.16, 1.0), (7, 0.2, 4.2), (12, 0.16, 2.1), (23, 0.1, 0.4), (41, 0.06, 5.0))


@dataclass(frozen=True)
class Frame:
    """The rectangle of cells that rasters cover: the map, its shore and a rim of sea."""

    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, movie_map: MovieMap, cells: NDArray[np.int64]) -> Self:
        margin = int(LEAST_SHORE + 1.2 * _shore(movie_map)) + 2
        corners = np.vstack([cells, (0, 0), (movie_map.width - 1, movie_map.height - 1)])
        first, last = corners.min(axis=0) - margin, corners.max(axis=0) + margin
        return cls(*first.tolist(), *(last - first + 1).tolist())

    def centres(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The x and y of the middle of every cell."""
        y, x = np.indices((self.height, self.width)) + 0.5
        return x + self.left, y + self.top


def region_rasters(
    movie_map: MovieMap, frame: Frame, occupied: NDArray[np.float64]
) -> NDArray[np.int16]:
    """For each level, every cell's region or `SEA`. What is `occupied` in the frame is land."""
    x, y = frame.centres()
    nearest_x, nearest_y = x.clip(0, movie_map.width - 1), y.clip(0, movie_map.height - 1)
    offshore = np.hypot(x - x.clip(0, movie_map.width), y - y.clip(0, movie_map.height))
    bearing = np.arctan2(y - movie_map.height / 2, x - movie_map.width / 2)
    swell = sum(height * np.sin(turns * bearing + phase) for turns, height, phase in COAST_WAVES)
    land = offshore <= LEAST_SHORE + _shore(movie_map) * np.maximum(0.45 + swell, 0)
    land |= ndimage.binary_dilation(occupied, np.ones((3, 3), bool))
    regions = movie_map.region_grid[:, nearest_y.astype(int), nearest_x.astype(int)]
    return np.where(land, regions, SEA).astype(np.int16)


def relief_raster(movie_map: MovieMap, frame: Frame) -> NDArray[np.float64]:
    """The U-matrix under every cell, from 0 to 1."""
    x, y = frame.centres()
    rows, columns = movie_map.umatrix.shape
    nodes = [y / movie_map.height * (rows - 1), x / movie_map.width * (columns - 1)]
    return ndimage.map_coordinates(movie_map.umatrix.astype(float), nodes, order=1, mode="nearest")


def packed(raster: NDArray[Any]) -> str:
    """A character a cell, row by row, counted from "0". It compresses better than Base64."""
    return str((np.rint(raster) + ord("0")).astype(np.uint8).tobytes(), "ascii")


def runs(raster: NDArray[np.int16]) -> dict[str, list[int]]:
    flat = raster.ravel()
    starts = np.flatnonzero(np.append(True, flat[1:] != flat[:-1]))
    return {"regions": flat[starts].tolist(), "lengths": np.diff(starts, append=len(flat)).tolist()}


def _shore(movie_map: MovieMap) -> float:
    return SHORE_SHARE * max(movie_map.width, movie_map.height)
