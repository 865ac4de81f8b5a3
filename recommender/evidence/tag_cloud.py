"""Orders a movie's tags so that similar ones stand side by side."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from recommender.facts import Labels

KEPT_CLOUDS = 2000


@dataclass(frozen=True)
class TagOrder:
    tags: Labels
    _arranged: dict[tuple[str, ...], list[str]] = field(default_factory=dict)

    @cached_property
    def movie_counts(self) -> NDArray[np.int32]:
        """How many movies have each tag."""
        return np.diff(self.tags.by_label.indptr)

    def arrange(self, names: list[str]) -> list[str]:
        key = tuple(names)
        if (arranged := self._arranged.get(key)) is None:
            arranged = self._chain(names)
            if len(self._arranged) < KEPT_CLOUDS:
                self._arranged[key] = arranged
        return arranged

    def _chain(self, names: list[str]) -> list[str]:
        """It grows from the first name, at whichever end finds the closer tag."""
        if len(names) < 3:
            return names
        likeness = self._likeness(names)
        chain = [0]
        while len(chain) < len(names):
            likeness[:, chain] = -1
            end, tag = divmod(int(likeness[[chain[-1], chain[0]]].argmax()), len(names))
            chain.insert(0 if end else len(chain), tag)
        return [names[tag] for tag in chain]

    def _likeness(self, names: list[str]) -> NDArray[np.float64]:
        """Tags are alike when the same movies have them, or when they are spelled alike."""
        spelling = process.cdist(names, names, scorer=fuzz.token_set_ratio, score_cutoff=60)
        likeness = spelling.astype(float) / 100
        known = [place for place, name in enumerate(names) if name in self.tags.columns]
        movies = self.tags.by_label[
            np.array([self.tags.columns[names[place]] for place in known], int)
        ]
        together = (movies @ movies.T).toarray()
        sizes = np.sqrt(together.diagonal())
        # Less one, since all of them share the movie at hand.
        likeness[np.ix_(known, known)] += 2 * np.maximum(together - 1, 0) / np.outer(sizes, sizes)
        return np.asarray(likeness)
