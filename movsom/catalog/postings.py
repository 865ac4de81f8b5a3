"""The words of titles, and which entries of a search index have each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

NUMERALS = ["ii two", "iii three", "iv four", "v five", "vi six", "vii seven", "viii eight"]
DIGITS = {word: str(n) for n, words in enumerate(NUMERALS, 2) for word in words.split()}
# A whole key is posted behind this, with which no word starts.
WHOLE = "="


class Postings:
    """Takes each entry's key and year. The entries are numbered from `first`."""

    def __init__(self, entries: Iterable[tuple[str, int | None]], first: int = 0) -> None:
        postings: defaultdict[str, list[int]] = defaultdict(list)
        plain = set()
        for number, (key, year) in enumerate(entries, first):
            words = key.split()
            plain.update(words)
            for word in (WHOLE + key, *_spellings(words, year)):
                postings[word].append(number)
        self.plain_words = sorted(word for word in plain if len(word) > 2 and word.isalpha())
        self._words = sorted(postings)
        self._starts = np.cumsum([0, *(len(postings[word]) for word in self._words)])
        self._numbers = np.fromiter(chain(*(postings[word] for word in self._words)), np.int32)

    def starting_with(self, start: str) -> NDArray[np.int32]:
        return self._between(start, start + "~")

    def with_key(self, key: str) -> NDArray[np.int32]:
        return self._between(WHOLE + key, WHOLE + key + "\0")

    def _between(self, lowest: str, beyond: str) -> NDArray[np.int32]:
        first, last = bisect_left(self._words, lowest), bisect_left(self._words, beyond)
        return self._numbers[self._starts[first] : self._starts[last]]


def _spellings(words: list[str], year: int | None) -> set[str]:
    """The words, "spiderman" for "spider man", "2" for "ii", and the year."""
    joined = (first + second for first, second in pairwise(words[:3]))
    digits = (DIGITS[word] for word in words if word in DIGITS)
    return {*words, *joined, "".join(words), *digits, *([str(year)] if year else [])}
