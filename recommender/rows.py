"""From ids to the rows that models use."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def rows_of(ascending: NDArray[np.int64], ids: ArrayLike) -> NDArray[np.intp]:
    """Each id's position in `ascending`, or -1."""
    wanted = np.asarray(ids, np.int64)
    if not len(ascending):
        return np.full(wanted.shape, -1)
    rows = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return np.where(ascending[rows] == wanted, rows, -1)


def row_of(ascending: NDArray[np.int64], one_id: int) -> int | None:
    row = int(ascending.searchsorted(one_id))
    return row if row < len(ascending) and ascending[row] == one_id else None
