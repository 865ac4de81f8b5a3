"""Small operations on rows of numbers, which the maps and the models share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from recommender.facts import Labels

Vectors = NDArray[np.float32]


def unit_rows(vectors: NDArray[Any]) -> Vectors:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def trust(counts: NDArray[Any], half: float) -> Vectors:
    """From 0 towards 1, and a half at `half` ratings."""
    return np.asarray(counts / (counts + half), np.float32)


def sum_by_group(vectors: NDArray[Any], groups: NDArray[Any], count: int) -> NDArray[Any]:
    rows = np.arange(len(groups))
    members = csr_array((np.ones(len(rows), np.float32), (groups, rows)), shape=(count, len(rows)))
    return np.asarray(members @ vectors)


def label_rows(labels: Labels) -> "csr_array[np.float32]":
    """Unit rows in which a rare label counts for more than a common one."""
    uses = np.bincount(labels.counts.indices, minlength=len(labels.names))
    rarity = np.log1p(labels.counts.shape[0] / uses.clip(1)).astype(np.float32)
    rows = csr_array(labels.counts.log1p() @ diags_array(rarity))
    return unit_length(rows)


def scale_rows(
    matrix: "csr_array[np.float32]", scales: NDArray[np.floating]
) -> "csr_array[np.float32]":
    values = matrix.data * np.repeat(scales.astype(np.float32), np.diff(matrix.indptr))
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def unit_length(matrix: "csr_array[np.float32]") -> "csr_array[np.float32]":
    return scale_rows(matrix, 1 / np.sqrt(matrix.power(2).sum(axis=1)).clip(1e-9))


def no_links(movie_count: int) -> "csr_array[np.float32]":
    nowhere = np.zeros(0, np.int32)
    return csr_array(
        (np.zeros(0, np.float32), (nowhere, nowhere)), shape=(movie_count, movie_count)
    )
