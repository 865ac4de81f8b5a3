"""The main directions of a large sparse matrix."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


def main_directions(
    matrix: "csr_array[np.float32]", count: int, random: np.random.Generator, passes: int = 2
) -> NDArray[np.float32]:
    """Orthonormal columns near the span of the first `count` right singular vectors.

    A matrix of lower rank gets fewer columns.
    """
    basis = random.standard_normal((matrix.shape[0], count), np.float32)
    basis = _orthonormal(matrix.T @ basis)
    for _ in range(passes):
        basis = _orthonormal(matrix.T @ (matrix @ basis))
    return basis


def _orthonormal(columns: NDArray[np.float32]) -> NDArray[np.float32]:
    precise = columns.astype(np.float64)
    squares, axes = np.linalg.eigh(precise.T @ precise)
    kept = squares > 1e-10 * squares.max(initial=0)
    return np.asarray(columns @ (axes[:, kept] / np.sqrt(squares[kept])).astype(np.float32))
