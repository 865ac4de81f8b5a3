"""Finds movies by any of their titles or by director, as people type them."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA

from movsom.catalog.postings import DIGITS, Postings
from recommender.rows import rows_of
from recommender.titles import title_key

OPTIONAL_WORDS = frozenset(["a", "an", "and", "of", "the"])
MAX_WORDS = 12
CANDIDATES = 150
# Entries that were added later are posted apart, until they are this share of all.
MOST_RECENT_SHARE = 0.1

# Bonuses, on the scale of the logarithm of a movie's number of ratings.
WHOLE_TITLE, TITLE_START, WHOLE_WORDS = 2.0, 1.5, 1.0
OTHER_TITLE, DIRECTOR = -0.7, -2.0


class Searchable(NamedTuple):
    id: int
    title: str
    year: int | None
    other_titles: Sequence[str]
    directors: Sequence[str]


class Hit(NamedTuple):
    id: int
    matched: str | None
    """The other title or the director that was found, if it was not the title."""


class _Entry(NamedTuple):
    id: int
    matched: str | None
    key: str
    year: int | None
    bonus: float


class SearchIndex:
    """Starts empty. It never changes, so threads may share it."""

    def __init__(self) -> None:
        self.entries: list[_Entry] = []
        self.ids = np.zeros(0, np.int64)
        self.bonuses = np.zeros(0)
        self.is_current = np.zeros(0, bool)
        self.plain_words: list[str] = []
        self.postings = (Postings([]), Postings([]))
        self._settled = 0

    def changed(self, removed: Collection[int], added: Iterable[Searchable]) -> Self:
        """A movie that was edited is both removed and added."""
        index, new = copy(self), [entry for movie in added for entry in _entries(movie)]
        index.entries = self.entries + new
        index.ids = np.append(self.ids, np.array([entry.id for entry in new], np.int64))
        index.bonuses = np.append(self.bonuses, [entry.bonus for entry in new])
        is_kept = self.is_current & ~np.isin(self.ids, list(removed))
        index.is_current = np.append(is_kept, np.ones(len(new), bool))
        settled = self.postings[0]
        if len(index.entries) - self._settled > MOST_RECENT_SHARE * len(index.entries):
            kept = np.flatnonzero(index.is_current)
            index.entries = [index.entries[number] for number in kept.tolist()]
            index.ids, index.bonuses = index.ids[kept], index.bonuses[kept]
            index.is_current, index._settled = index.is_current[kept], len(kept)
            settled = Postings((entry.key, entry.year) for entry in index.entries)
        recent = index.entries[index._settled :]
        index.postings = (settled, Postings(((e.key, e.year) for e in recent), index._settled))
        words = sorted(settled.plain_words + index.postings[1].plain_words)
        index.plain_words = list(dict.fromkeys(words))
        return index


class Search:
    """An index, ranked by the `rating_counts` of the movies with the ascending `movie_ids`."""

    def __init__(
        self, index: SearchIndex, movie_ids: ArrayLike = (), rating_counts: ArrayLike = ()
    ) -> None:
        self._index = index
        counts = np.append(rating_counts, 0)[rows_of(np.asarray(movie_ids), index.ids)]
        self._weights = np.log1p(counts) + index.bonuses
        order = np.lexsort((index.ids, -self._weights))
        self._best_first = order[index.is_current[order]]

    def find(self, query: str, limit: int) -> list[Hit]:
        words = title_key(query).split()[:MAX_WORDS]
        hits = self._find(words, [[word] for word in words], limit)
        if not hits and len(words) > 1:
            hits = self._find(["".join(words)], [["".join(words)]], limit)
        # A misspelling may be a word too, so each word in turn is doubted before all are.
        if not hits:
            doubted = [self._corrections(word) for word in words]
            known = [[word] if self._having([word]).any() else None for word in words]
            hits = self._find(words, [k or d for k, d in zip(known, doubted, strict=True)], limit)
            hits = hits or self._find(words, doubted, limit)
        return hits

    def _find(self, words: list[str], choices: list[list[str]], limit: int) -> list[Hit]:
        """The entries that have, for each word, one that starts like one of its `choices`."""
        needed = [c for word, c in zip(words, choices, strict=True) if word not in OPTIONAL_WORDS]
        if not (needed := needed or choices):
            return []
        index, key = self._index, " ".join(choice[0] for choice in choices)
        matches = np.logical_and.reduce([self._having(starts) for starts in needed])
        best_known = self._best_first[matches[self._best_first]][: CANDIDATES + limit]
        numbers = np.unique(np.hstack([best_known, *(p.with_key(key) for p in index.postings)]))
        numbers = numbers[index.is_current[numbers]]
        scored = [
            (weight + _bonus(index.entries[number], key), weight, index.entries[number])
            for number, weight in zip(
                numbers.tolist(), self._weights[numbers].tolist(), strict=True
            )
        ]
        best: dict[int, str | None] = {}
        for _, _, entry in sorted(scored, key=lambda one: (-one[0], -one[1], one[2].id)):
            best.setdefault(entry.id, entry.matched)
        return [Hit(*pair) for pair in list(best.items())[:limit]]

    def _having(self, starts: list[str]) -> NDArray[np.bool_]:
        having = np.zeros(len(self._index.entries), bool)
        for start in [*starts, *([DIGITS[starts[0]]] if starts[0] in DIGITS else [])]:
            for postings in self._index.postings:
                having[postings.starting_with(start)] = True
        return having & self._index.is_current

    def _corrections(self, word: str) -> list[str]:
        """The likeliest first. Words that are still being typed are compared by their start."""
        if len(word) < 4 or not word.isalpha():
            return [word]
        slips, plain_words = 1 if len(word) < 7 else 2, self._index.plain_words
        near = process.extract(word, plain_words, scorer=OSA.distance, score_cutoff=slips)
        if not near:
            first, last = (bisect_left(plain_words, word[0] + end) for end in ("", "~"))
            starts = sorted({known[: len(word)] for known in plain_words[first:last]})
            near = process.extract(word, starts, scorer=OSA.distance, score_cutoff=1)
        return [known for known, _, _ in near] or [word]


def _entries(movie: Searchable) -> Iterator[_Entry]:
    yield _Entry(movie.id, None, title_key(movie.title), movie.year, 0)
    for title in movie.other_titles:
        yield _Entry(movie.id, title, title_key(title), movie.year, OTHER_TITLE)
    for name in movie.directors:
        yield _Entry(movie.id, f"directed by {name}", title_key(name), movie.year, DIRECTOR)


def _bonus(entry: _Entry, key: str) -> float:
    key = key.removesuffix(f" {entry.year}")
    # Two letters are more likely the start of a famous title than the whole of an obscure one.
    finished = len(key) > 2 or key.isdigit()
    return (
        WHOLE_TITLE * (_plain(entry.key) == _plain(key))
        + TITLE_START * entry.key.startswith(key)
        + WHOLE_WORDS * (finished and f" {key} " in f" {entry.key} ")
    )


def _plain(key: str) -> str:
    return "".join([DIGITS.get(word, word) for word in key.split()])
