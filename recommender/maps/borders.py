"""Cuts a grid of vectors into nested parts that are alike inside, compact, and each in one piece.

The grid is first broken into small rounded patches. Neighbours then merge, the most alike first.
"""

import heapq
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from recommender.vectors import Vectors, sum_by_group

Parts = NDArray[np.intp]
"""A grid that gives each cell's part, numbered from 0."""

PATCH_COMPACTNESS = 0.6
COMPACTNESS = 0.27
_SEEDS_IN_REACH = 6


def nested_parts(field: Vectors, weights: Vectors, counts: Sequence[int]) -> list[Parts]:
    """A division of the grid for each of `counts`, which ascend. Heavy cells count for more."""
    patches = _pieces(_rounded(_patches(field, weights, 1.7 * counts[-1])))
    merger = _Merger(patches, field, weights)
    finer = [merger.merge_down_to(count, evenness=1.2) for count in reversed(counts[1:])]
    # At the top, size counts for less, so that a small and distinct genre stays apart.
    coarsest = merger.merge_down_to(counts[0], evenness=0.7)
    return [parts[patches] for parts in (coarsest, *reversed(finer))]


def reshaped(parts: NDArray[np.int16], shape: tuple[int, int]) -> Parts:
    """The parts on a grid that has grown to the right and downwards."""
    growth = [(0, new - old) for new, old in zip(shape, parts.shape, strict=True)]
    return np.pad(parts.astype(np.intp), growth, mode="edge")


def side_by_side(grid: NDArray[Any]) -> NDArray[Any]:
    """Two rows: the values on either side of each edge between two cells."""
    return np.hstack(
        [[grid[:, :-1].ravel(), grid[:, 1:].ravel()], [grid[:-1].ravel(), grid[1:].ravel()]]
    )


def _patches(field: Vectors, weights: Vectors, count: float) -> Parts:
    """K-means from a honeycomb of seeds, where a cell may join only the seeds near it."""
    height, width = weights.shape
    side = (weights.size / count) ** 0.5
    rows, columns = max(1, round(height / side)), max(1, round(width / side))
    row, column = np.indices((rows, columns)).reshape(2, -1)
    seeds = np.column_stack([(row + 0.5) / rows, (column + 0.25 + row % 2 / 2) / columns])
    positions = np.indices(weights.shape, np.float32).reshape(2, -1).T + np.float32(0.5)
    reach = [*range(1, min(_SEEDS_IN_REACH, len(seeds)) + 1)]
    nearby = np.asarray(KDTree(seeds * weights.shape).query(positions, reach)[1])
    features = np.hstack([field.reshape(weights.size, -1), positions * (PATCH_COMPACTNESS / side)])
    patches = nearby[:, 0]
    for _ in range(6):
        centres = sum_by_group(features * weights.reshape(-1, 1), patches, len(seeds))
        centres /= np.bincount(patches, weights.ravel(), len(seeds)).clip(1e-9)[:, None]
        gaps = [np.square(features - centres[option]).sum(axis=1) for option in nearby.T]
        patches = nearby[np.arange(len(nearby)), np.argmin(gaps, axis=0)]
    return np.asarray(patches.reshape(weights.shape))


def _rounded(parts: Parts) -> Parts:
    """Each cell joins the part that is commonest around it, a few times over."""
    for _ in range(3):
        around = sliding_window_view(np.pad(parts, 1, mode="edge"), (3, 3)).reshape(-1, 9)
        votes = (around[:, :, None] == around[:, None]).sum(axis=2) + (np.arange(9) == 4) / 2
        parts = around[np.arange(len(around)), votes.argmax(axis=1)].reshape(parts.shape)
    return parts


def _pieces(parts: Parts) -> Parts:
    first, second = side_by_side(np.arange(parts.size).reshape(parts.shape))
    joined = parts.flat[first] == parts.flat[second]
    edges = (np.ones(joined.sum()), (first[joined], second[joined]))
    _, pieces = connected_components(coo_array(edges, (parts.size,) * 2), directed=False)
    return pieces.astype(np.intp).reshape(parts.shape)


class _Merger:
    """Ward's clustering of patches, among neighbours, and the sooner the longer their border."""

    def __init__(self, patches: Parts, field: Vectors, weights: Vectors) -> None:
        count = int(patches.max()) + 1
        # A spare cell weighs next to nothing, but a patch may have no others.
        weights = weights.reshape(-1, 1) + np.float32(1e-3)
        positions = np.indices(patches.shape).reshape(2, -1).T
        features = np.hstack([field.reshape(patches.size, -1), positions])
        self.sums = sum_by_group(features * weights, patches.ravel(), count)
        self.weights = np.bincount(patches.ravel(), weights.ravel())
        self.areas = np.bincount(patches.ravel())
        self.owners = np.arange(count)
        self.borders: dict[int, Counter[int]] = {patch: Counter() for patch in range(count)}
        sides = side_by_side(patches)
        for first, second in sides[:, sides[0] != sides[1]].T.tolist():
            self.borders[first][second] += 1
            self.borders[second][first] += 1

    def merge_down_to(self, count: int, evenness: float) -> NDArray[np.intp]:
        """Each patch's part. Ward's `evenness` is 1; more gives parts of more equal size."""
        self.evenness = evenness
        self.side = float(self.areas[[*self.borders]].sum() / count) ** 0.5
        offers = [self._offer(a, b) for a in self.borders for b in self.borders[a] if a < b]
        heapq.heapify(offers)
        while len(self.borders) > count:
            _, kept, gone, area = heapq.heappop(offers)
            is_current = kept in self.borders and gone in self.borders
            if is_current and area == self.areas[kept] + self.areas[gone]:
                self._merge(kept, gone)
                for other in self.borders[kept]:
                    heapq.heappush(offers, self._offer(kept, other))
        return np.unique(self.owners, return_inverse=True)[1]

    def _offer(self, a: int, b: int) -> tuple[float, int, int, int]:
        gap = self.sums[a] / self.weights[a] - self.sums[b] / self.weights[b]
        gap[-2:] *= COMPACTNESS / self.side
        ward = gap @ gap / (1 / self.weights[a] + 1 / self.weights[b]) ** self.evenness
        contact = self.borders[a][b] / min(self.areas[a], self.areas[b]) ** 0.5
        return float(ward / contact), a, b, int(self.areas[a] + self.areas[b])

    def _merge(self, kept: int, gone: int) -> None:
        for totals in (self.sums, self.weights, self.areas):
            totals[kept] += totals[gone]
        self.owners[self.owners == gone] = kept
        for other, length in self.borders.pop(gone).items():
            del self.borders[other][gone]
            if other != kept:
                self.borders[kept][other] += length
                self.borders[other][kept] += length
