"""Leads from the forms of titles to movies, and follows a catalogue as it changes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self, TypeVar

from recommender.matching import spellings
from recommender.matching.identity import Identity

Key = TypeVar("Key")
Item = TypeVar("Item", int, str)


@dataclass(frozen=True)
class TitleIndex:
    movies: Mapping[int, Identity] = field(default_factory=dict)
    whole: dict[str, list[int]] = field(default_factory=dict)
    reworded: dict[str, list[int]] = field(default_factory=dict)
    parts: dict[str, list[int]] = field(default_factory=dict)
    of_year: dict[int | None, list[str]] = field(default_factory=dict)
    """The whole forms of each year's titles."""

    @classmethod
    def of(cls, movies: Mapping[int, Identity]) -> Self:
        index = cls(movies)
        for key, movie in movies.items():
            for title, words in worded(movie):
                whole = spellings.whole_form(words)
                index.whole.setdefault(whole, []).append(key)
                index.of_year.setdefault(movie.year, []).append(whole)
                for form in spellings.reworded_forms(title, words):
                    index.reworded.setdefault(form, []).append(key)
                for form in (*spellings.beginnings(title, words), *spellings.endings(title, words)):
                    index.parts.setdefault(form, []).append(key)
        return index

    def updated_to(self, movies: Mapping[int, Identity]) -> Self:
        """A new index, for which only the movies that differ from ours are worked on."""
        new = self.of({key: one for key, one in movies.items() if self.movies.get(key) != one})
        lost = (self.movies.keys() - movies.keys()) | (new.movies.keys() & self.movies.keys())
        old = self.of({key: self.movies[key] for key in lost})
        return type(self)(
            movies,
            _patched(self.whole, old.whole, new.whole),
            _patched(self.reworded, old.reworded, new.reworded),
            _patched(self.parts, old.parts, new.parts),
            _patched(self.of_year, old.of_year, new.of_year),
        )


def worded(movie: Identity) -> list[tuple[str, str]]:
    """Each title, with its words."""
    return [(title, words) for title in movie.titles if (words := spellings.words_of(title))]


def _patched(
    lists: dict[Key, list[Item]], removed: dict[Key, list[Item]], added: dict[Key, list[Item]]
) -> dict[Key, list[Item]]:
    """Leaves `lists` as they are, since other threads may be reading them."""
    patched = lists | added
    for key in removed.keys() | (added.keys() & lists.keys()):
        counts = Counter(lists[key] + added.get(key, [])) - Counter(removed.get(key, []))
        patched[key] = sorted(counts.elements())
        if not counts:
            del patched[key]
    return patched
