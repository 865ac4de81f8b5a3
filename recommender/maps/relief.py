"""The U-matrices that the site shows."""

import numpy as np
from scipy.ndimage import gaussian_filter

from recommender.maps.cells import Cells
from recommender.vectors import Vectors, sum_by_group
from somengine import Lattice, SelfOrganizingMap, u_matrix


def relief(som: SelfOrganizingMap) -> Vectors:
    """The U-matrix from 0 to 1. The top fiftieth is level, so that no peak dims the rest."""
    # Gaps along a border are low and gaps across it high, which unblurred makes a chequerboard.
    heights = gaussian_filter(u_matrix(som), 0.9)
    low, high = np.quantile(heights, [0, 0.98])
    return np.asarray(((heights - low) / max(high - low, 1e-6)).clip(0, 1), np.float32)


def nodes_under(
    vectors: Vectors, cells: Cells, shape: tuple[int, int], lattice: Lattice
) -> SelfOrganizingMap:
    """The SOM whose nodes are the means of the movies that lie over them, as after an epoch."""
    # The U-matrix covers the map edge to edge, with a pixel for each node and each gap between two.
    pixels = (cells + 0.5) / shape[::-1] * (2 * lattice.columns - 1, 2 * lattice.rows - 1)
    column, row = ((pixels + 0.5) // 2).astype(np.intp).T
    counted = np.column_stack([vectors, np.ones(len(vectors), np.float32)])
    sums = sum_by_group(counted, row * lattice.columns + column, len(lattice))
    sums = gaussian_filter(sums.reshape(lattice.rows, lattice.columns, -1), (0.6, 0.6, 0))
    codebook = sums[..., :-1] / sums[..., -1:].clip(1e-9)
    return SelfOrganizingMap(codebook.reshape(len(lattice), -1), lattice)
