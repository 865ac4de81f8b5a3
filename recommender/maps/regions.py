"""Divides the movie map into regions, and those into smaller ones."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from recommender.maps.borders import Parts, nested_parts, reshaped
from recommender.maps.cells import on_grid
from recommender.maps.hues import choose_hues
from recommender.maps.layout import Layout
from recommender.maps.movie_map import PreviousMap, Region
from recommender.maps.names import Namer
from recommender.maps.portraits import prominence
from recommender.vectors import Vectors

MOST_COUNTRIES = 16
MOVIES_A_DISTRICT = 55


def draw_regions(
    layout: Layout,
    character: Vectors,
    namer: Namer,
    previous: PreviousMap | None,
) -> tuple[list[Region], NDArray[np.int16]]:
    """The regions, level by level, and for each level and cell a position in that list.

    Since movies stay put, the borders and hues of `previous` do too, and each name that still fits.
    """
    if previous:
        grid = np.array([reshaped(level, layout.shape) for level in previous.map.region_grid])
        hues = [region.hue for region in previous.map.regions]
        old_names = [region.name for region in previous.map.regions]
    else:
        grid = _fresh_grid(layout, character, np.sqrt(prominence(namer.counts)))
        old_names = []
    levels = np.unique(grid, return_index=True)[1] // grid[0].size
    homes = grid[:, layout.cells[:, 1], layout.cells[:, 0]].ravel()
    ends = np.cumsum(np.bincount(homes, minlength=len(levels)))
    members = np.split(np.argsort(homes, kind="stable") % len(layout.cells), ends[:-1])
    names = namer.name_all(members, levels.tolist(), old_names)
    if not previous:
        hues = choose_hues(grid, [namer.genres_of(movies) for movies in members])
    boxes = ndimage.find_objects(grid + 1)
    return [
        Region(name, int(level), *_label_spot(grid, box, region), hue, len(movies))
        for region, (name, level, box, hue, movies) in enumerate(
            zip(names, levels, boxes, hues, members, strict=True)
        )
    ], grid.astype(np.int16)


def _fresh_grid(layout: Layout, vectors: Vectors, weights: Vectors) -> Parts:
    districts = max(1, len(vectors) / MOVIES_A_DISTRICT)
    countries = min(MOST_COUNTRIES, max(1.25 * districts**0.5, min(len(vectors) / 15, 4), 1))
    districts = max(districts, 2 * countries)
    levels = 3 if districts >= 4 * countries else 2
    counts = np.geomspace(countries, districts, levels).round().astype(int)
    field, weights = (on_grid(values, layout.cells, layout.shape) for values in (vectors, weights))
    grid = np.array(nested_parts(field, weights, counts.tolist()))
    sizes = grid.max(axis=(1, 2)) + 1
    return np.asarray(grid + (np.cumsum(sizes) - sizes)[:, None, None])


def _label_spot(grid: Parts, box: tuple[slice, ...], region: int) -> tuple[int, int]:
    """The cell with most room around it, above all from side to side, as text needs."""
    inside = grid[box][0] == region
    room = ndimage.distance_transform_edt(np.pad(inside, 1), sampling=(1.5, 1))[1:-1, 1:-1]
    y, x = np.nonzero(inside)
    best = np.argmax(room[y, x] - 0.2 * np.hypot(x - x.mean(), y - y.mean()))
    return int(x[best] + box[2].start), int(y[best] + box[1].start)
