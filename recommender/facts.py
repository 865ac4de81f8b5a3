"""What is known about movies apart from their ratings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array


@dataclass(frozen=True)
class Labels:
    """Genres, tags or directors: their sorted names, and each movie's count of each."""

    names: list[str]
    counts: "csr_array[np.float32]"

    @classmethod
    def of(cls, per_movie: Sequence[Mapping[str, int]]) -> Self:
        names = sorted({name for labels in per_movie for name in labels})
        columns = {name: column for column, name in enumerate(names)}
        counts: csr_array[np.float32] = csr_array(
            (
                np.array([n for labels in per_movie for n in labels.values()], np.float32),
                np.array([columns[name] for labels in per_movie for name in labels], np.int32),
                np.cumsum([0, *map(len, per_movie)], dtype=np.int32),
            ),
            shape=(len(per_movie), len(names)),
        )
        counts.sort_indices()
        return cls(names, counts)

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def commonest(self, movie: int, count: int) -> NDArray[np.int32]:
        """The columns of the labels that a movie was given most often."""
        row = slice(*self.counts.indptr[movie : movie + 2])
        return self.counts.indices[row][np.argsort(-self.counts.data[row], kind="stable")[:count]]

    @cached_property
    def by_label(self) -> "csr_array[np.float32]":
        """A 1 for each label (a row) that a movie (a column) has."""
        return self.counts.T.sign().tocsr()

    def holders(self, column: int) -> NDArray[np.int32]:
        """The movies that have a label."""
        starts = self.by_label.indptr
        return self.by_label.indices[starts[column] : starts[column + 1]]

    def movies_with(self, names: Iterable[str]) -> NDArray[np.bool_]:
        """A mask of the movies that have any of `names`."""
        mask = np.zeros(self.counts.shape[0], bool)
        for name in self.columns.keys() & set(names):
            mask[self.holders(self.columns[name])] = True
        return mask


@dataclass(frozen=True)
class Description:
    """One movie's facts. The title reads as people say it: "The Matrix"."""

    title: str = ""
    year: int | None = None
    genres: Sequence[str] = ()
    directors: Sequence[str] = ()
    tags: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class MovieFacts:
    """Every movie's facts, a row a movie. An unknown year is 0."""

    titles: list[str]
    years: NDArray[np.int16]
    genres: Labels
    directors: Labels
    tags: Labels

    @classmethod
    def of(cls, movies: Sequence[Description]) -> Self:
        return cls(
            titles=[movie.title for movie in movies],
            years=np.array([movie.year or 0 for movie in movies], np.int16),
            genres=Labels.of([dict.fromkeys(movie.genres, 1) for movie in movies]),
            directors=Labels.of([dict.fromkeys(movie.directors, 1) for movie in movies]),
            tags=Labels.of([movie.tags for movie in movies]),
        )

    def __len__(self) -> int:
        return len(self.titles)
