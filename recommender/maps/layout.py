"""Gives every movie a cell.

A stretched SOM, or the previous map, decides the lie of the land. The well-known movies then gather
into towns, and the others settle in the country around them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter
from scipy.sparse import csr_array, diags_array, hstack

from recommender.maps.annealing import Problem, Schedule, anneal
from recommender.maps.cells import (
    Cells,
    cells_in,
    fresh_shape,
    grid_shape,
    grown_shape,
    make_room,
    on_grid,
    usable_cells,
)
from recommender.maps.kinship import Kinship
from recommender.maps.links import townsfolk, weigh_links
from recommender.maps.movie_map import WELL_KNOWN_RATINGS, PreviousMap
from recommender.maps.portraits import Portraits
from recommender.progress import Progress, part_of
from recommender.vectors import Vectors
from somengine import train_batch
from somengine.stretching import cut_onto_cells, stretch

Mask = NDArray[np.bool_]

MOVIES_A_NODE = 8
MOST_NODES = 1600
SOM_EPOCHS = 12

NEIGHBOUR_PULL = 0.5
"""Towards next-door movies with the same traits."""
HOMELAND_PULL = 6.0
"""On a town movie, towards the places where the first layout has its traits."""
TOWN_PULL = 40.0
"""On a country movie, towards towns with its traits."""
CROWDING_TOLL = 23.0
PIONEER_BOUNTY = 8.0
"""For a town movie that settles where landmarks are fewer than about `LONELY_DENSITY` a cell."""
LONELY_DENSITY = 0.03
FOREIGN_PULL = 12.0
"""Keeps towns out of land whose kind has almost no landmarks, unless they are of that kind."""
FOREIGN_SHARE = 0.02
TOWN_SAMPLE = 1000
SLIGHT = 0.01
TOWN_RADIUS = 7.0
USUAL_LINK_WEIGHT = 25.0


@dataclass(frozen=True)
class Plan:
    towns: Schedule
    country: Schedule
    town_anchor: float = 0
    country_anchor: float = 0


FRESH = Plan(Schedule(5.0, 0.3, sweeps=120, turns=20), Schedule(2.0, 0.1, sweeps=30, turns=4))
GENTLE = Plan(Schedule(0.3, 0.15, sweeps=12, turns=6), Schedule(0.2, 0.1, sweeps=8, turns=3), 2, 2)


@dataclass(frozen=True)
class Layout:
    cells: Cells
    shape: tuple[int, int]


def node_shape(movie_count: int) -> tuple[int, int]:
    return grid_shape(min(MOST_NODES, movie_count // MOVIES_A_NODE))


def stretched_som(vectors: Vectors, seed: int) -> Layout:
    """The thesis's layout: a SOM, stretched until each movie has a cell of its own."""
    rows, columns = node_shape(len(vectors))
    som = train_batch(vectors, rows, columns, epochs=SOM_EPOCHS, seed=seed)
    shape = fresh_shape(len(vectors))
    places = stretch(vectors, som.codebook, rows, columns)
    return Layout(cut_onto_cells(places, cells_in(usable_cells(shape, len(vectors)))), shape)


def lay_out(
    portraits: Portraits,
    counts: NDArray[np.intp],
    kinship: Kinship,
    previous: PreviousMap | None,
    seed: int,
    progress: Progress,
) -> Layout:
    vectors, traits = portraits.vectors, portraits.traits
    start = _carried_over(previous, kinship, vectors) if previous else stretched_som(vectors, seed)
    progress(0.15)
    anchored = previous.rows >= 0 if previous else np.zeros(len(counts), bool)
    land = _Land(start, traits, weigh_links(kinship, counts, traits), anchored)
    plan = GENTLE if previous else FRESH
    rng = np.random.default_rng(seed)
    usable = usable_cells(start.shape, len(counts))
    in_town = townsfolk(kinship, counts)

    cells = start.cells.copy()
    cells[in_town] = make_room(cells[in_town], usable)
    problem = land.towns(in_town, counts >= WELL_KNOWN_RATINGS, usable, plan.town_anchor)
    cells = anneal(problem, cells, plan.towns, rng, part_of(progress, 0.15, 0.7))

    left = usable & ~on_grid(in_town[in_town], cells[in_town], start.shape)
    wanted = cells[~in_town]
    cells[~in_town] = (
        make_room(wanted, left) if previous else cut_onto_cells(wanted, cells_in(left))
    )
    problem = land.country(in_town, cells, left, plan.country_anchor)
    return Layout(anneal(problem, cells, plan.country, rng, part_of(progress, 0.7, 1)), start.shape)


def _carried_over(previous: PreviousMap, kinship: Kinship, vectors: Vectors) -> Layout:
    """Where each movie was. A new one shares the cell of its closest relative that had one."""
    guides = np.arange(len(vectors))
    old = np.flatnonzero(previous.rows >= 0)
    sample = old[:: len(old) // 1000 + 1]
    for movie in np.flatnonzero(previous.rows < 0):
        placed = [kin for kin in kinship.kin[movie] if kin >= 0 and previous.rows[kin] >= 0]
        guides[movie] = placed[0] if placed else sample[np.argmax(vectors[sample] @ vectors[movie])]
    cells = previous.map.cells[previous.rows[guides]].astype(np.intp)
    return Layout(cells, grown_shape(previous.map.grid.shape, len(vectors)))


@dataclass(frozen=True)
class _Land:
    """Sets the two problems of annealing."""

    start: Layout
    unit_traits: Vectors
    links: "csr_array[np.float32]"
    anchored: Mask

    def towns(self, in_town: Mask, known: Mask, usable: Mask, anchor: float) -> Problem:
        """A toll on crowded places keeps the towns apart, so that every region has landmarks."""
        homelands = self._haze(HOMELAND_PULL * self._land_traits, self.start.cells, 3)
        landmarks = known.astype(np.float32)
        # Some kinds of movie are better known than others, and their land may be more crowded.
        allowance = self._haze(landmarks, self.start.cells, 10) / 2
        crowding = self._haze(landmarks, self.start.cells, TOWN_RADIUS)

        def tolls(cells: Cells) -> Vectors:
            # Half of the last toll stays, or the towns would flee back and forth from themselves.
            crowding[:] = (crowding + self._haze(landmarks[in_town], cells, TOWN_RADIUS)) / 2
            bounty = PIONEER_BOUNTY * np.exp(-crowding / LONELY_DENSITY)
            return np.asarray(CROWDING_TOLL * (crowding - allowance) - bounty)

        links = self._links(in_town, anchor, among=in_town)
        # A movie with many links would otherwise be dragged from its own kind by them.
        traits = self._traits * (links.sum(axis=1) / USUAL_LINK_WEIGHT).clip(1, 3)[:, None]
        # One more trait, which is too slight to matter between neighbours.
        foreign = self._foreign_to(in_town)
        traits = np.column_stack([traits, SLIGHT * (2 * foreign - 1)])
        abroad = self._haze(FOREIGN_PULL / SLIGHT * foreign, self.start.cells, 3)
        land = np.dstack([homelands, abroad])
        return Problem(
            np.flatnonzero(in_town), usable, links, self.start.cells, traits, land, tolls
        )

    def country(self, in_town: Mask, cells: Cells, left: Mask, anchor: float) -> Problem:
        outskirts = self._haze(TOWN_PULL * self._land_traits[in_town], cells[in_town], 3)
        free = np.zeros(self.start.shape, np.float32)
        links = self._links(~in_town, anchor, among=np.ones_like(in_town))
        movers = np.flatnonzero(~in_town)
        return Problem(
            movers, left, links, self.start.cells, self._traits, outskirts, lambda _: free
        )

    def _foreign_to(self, in_town: Mask) -> Vectors:
        """1 for the movies that hardly any town movie resembles, as documentaries often are."""
        town = self.unit_traits[in_town]
        sample = town[:: len(town) // TOWN_SAMPLE + 1]
        alike = np.count_nonzero(self.unit_traits @ sample.T > 0.5, axis=1)
        return np.asarray(alike < FOREIGN_SHARE * len(sample), np.float32)

    @cached_property
    def _traits(self) -> Vectors:
        """Centred, so that unlike neighbours repel."""
        return np.asarray((self.unit_traits - self.unit_traits.mean(axis=0)) * NEIGHBOUR_PULL**0.5)

    @property
    def _land_traits(self) -> Vectors:
        return self._traits / np.float32(NEIGHBOUR_PULL)

    def _haze(self, values: NDArray[Any], cells: Cells, radius: float) -> Vectors:
        return gaussian_filter(on_grid(values, cells, self.start.shape), radius, axes=(0, 1))

    def _links(self, movers: Mask, anchor: float, among: Mask) -> "csr_array[np.float32]":
        rows, columns, anchors = (
            diags_array(mask.astype(np.float32)) for mask in (movers, among, self.anchored)
        )
        links = csr_array(rows @ hstack([self.links @ columns, anchor * anchors], format="csr"))
        links.sort_indices()
        return links
