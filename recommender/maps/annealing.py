"""Improves a layout by swapping movies between cells, ever less willing to make it worse.

A movie's cost is the length of its links and the toll of its cell, less how well its traits suit
the land there and the eight movies around it.

Cells are numbered in rows of twice the map's width, so that the difference of two numbers tells
the offset between the cells, and one look-up gives a link's cost.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from recommender.maps.cells import Cells
from recommender.maps.swaps import CLOSED, EMPTY, add_neighbours, try_swaps
from recommender.progress import Progress
from recommender.vectors import Vectors
from somengine.threads import even_bounds, in_parallel

VIEW = 3
"""Cells from a movie to the edge of what one sees around it."""
LENGTH_COST = 0.25
_HALVES = 2


@dataclass(frozen=True)
class Problem:
    """Only `movers` move, and only among `open_cells`, a mask of height by width."""

    movers: NDArray[np.intp]
    open_cells: NDArray[np.bool_]
    links: "csr_array[np.float32]"
    """Symmetric among the movers. The columns past the last movie are the `anchors`."""
    anchors: Cells
    traits: Vectors
    land: Vectors
    """Height by width by traits."""
    tolls: Callable[[Cells], Vectors]
    """Takes the movers' cells, and gives the cost of lying in each cell, height by width."""


@dataclass(frozen=True)
class Schedule:
    """Each sweep is cooler than the last, and in it every mover has `turns` of a few tries each."""

    first_temperature: float
    last_temperature: float
    sweeps: int
    turns: int


def anneal(
    problem: Problem,
    cells: Cells,
    schedule: Schedule,
    rng: np.random.Generator,
    progress: Progress,
) -> Cells:
    if not len(problem.movers):
        return cells
    height, width = problem.open_cells.shape
    stride = 2 * width + 2 * VIEW
    costs = _link_costs(height, stride)
    spots = (np.vstack([cells, problem.anchors]) @ [1, stride]).astype(np.int32)
    land = np.pad(problem.land, ((1, 1), (1, 1), (0, 0)))
    temperatures = np.geomspace(
        schedule.first_temperature, schedule.last_temperature, schedule.sweeps
    )
    for done, temperature in enumerate(temperatures, 1):
        _sweep(problem, spots, costs, land, float(temperature), schedule.turns, rng)
        progress(done / len(temperatures))
    return _cells_of(spots[: len(cells)], stride)


def _cells_of(spots: NDArray[np.int32], stride: int) -> Cells:
    return np.column_stack(np.divmod(spots, stride)[::-1]).astype(np.intp)


def _link_costs(height: int, stride: int) -> Vectors:
    """A link too long to be of use costs little more for being longer, and so pulls no more."""
    y, x = np.ogrid[-height : height + 1, -stride // 2 : stride // 2]
    out_of_view = np.maximum(abs(x), abs(y)) > VIEW
    length = np.log1p((x * x + y * y) / 4).clip(max=5)
    return np.asarray(LENGTH_COST * length + out_of_view, np.float32)


def _sweep(
    problem: Problem,
    spots: NDArray[np.int32],
    costs: Vectors,
    land: Vectors,
    temperature: float,
    turns: int,
    rng: np.random.Generator,
) -> None:
    """Cuts the map in two at a new angle, and works on each half as if the other stood still.

    There are two halves on any number of cores, so that the result is the same.
    """
    height, width = problem.open_cells.shape
    stride = costs.shape[1]
    cells = _cells_of(spots[problem.movers], stride)
    tolls = problem.tolls(cells)
    across, down = rng.standard_normal(2)
    slope = across * np.arange(width) + down * np.arange(height)[:, None]
    x, y = cells.T
    sides = slope > np.median(slope[y, x])
    seeds = rng.integers(1, 2**63, _HALVES, np.uint64)
    links = problem.links
    before = spots.copy()
    land = land.copy()
    add_neighbours(land, problem.movers, cells, problem.traits)

    def work(start: int, stop: int) -> None:
        for side in range(start, stop):
            grid = np.full((height, stride), CLOSED, np.int32)
            grid[:, :width][problem.open_cells & (sides == side)] = EMPTY
            movers = problem.movers[sides[y, x] == side]
            # In the order of their cells, for the sake of the cache.
            movers = movers[np.argsort(before[movers])]
            own = before.copy()
            grid.flat[own[movers]] = movers
            try_swaps(
                movers, own, grid, links.indptr, links.indices, links.data,
                costs.ravel(), problem.traits, land.copy(), tolls, temperature, turns, seeds[side],
            )  # fmt: skip
            spots[movers] = own[movers]

    in_parallel(work, even_bounds(_HALVES))
