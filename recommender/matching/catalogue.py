"""An index of known movies that answers with one movie or none, never with a guess."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from typing import Self

from rapidfuzz import fuzz, process

from recommender.matching import spellings
from recommender.matching.identity import IMDB, TMDB, Identity
from recommender.matching.spellings import Closeness
from recommender.matching.title_index import TitleIndex, worded

_MISSPELT_SCORE = 92
_MISSPELT_LENGTH = 10
_CANDIDATE_SCORE = 75


@dataclass(frozen=True, slots=True)
class Match:
    """The movies that fit equally well: none, one, or several that cannot be told apart."""

    movies: tuple[int, ...] = ()
    closeness: Closeness | None = None

    @property
    def movie(self) -> int | None:
        return self.movies[0] if len(self.movies) == 1 else None


class Catalogue:
    """`ids` leads from a source and its number to a key of `movies`. Safe to share by threads.

    Titles are indexed when first needed, and far sooner if an `earlier` catalogue has most of them.
    """

    def __init__(
        self,
        movies: Mapping[int, Identity],
        ids: Mapping[tuple[str, int], int],
        earlier: "Catalogue | None" = None,
    ) -> None:
        self.movies = movies
        self.ids = ids
        self._hidden: frozenset[int] = frozenset()
        # A list, so that views share what it holds.
        self._titles: list[TitleIndex] = [earlier._titles[0] if earlier else TitleIndex()]

    def index_titles(self) -> TitleIndex:
        if self._titles[0].movies is not self.movies:
            self._titles[0] = self._titles[0].updated_to(self.movies)
        return self._titles[0]

    def without(self, keys: Iterable[int]) -> Self:
        """A view that never answers with `keys`, and shares this catalogue's index."""
        view = copy(self)
        view._hidden = self._hidden.union(keys)
        return view

    def has(self, key: int) -> bool:
        return key in self.movies and key not in self._hidden

    def match(self, wanted: Identity) -> Match:
        by_id = self.match_id(wanted)
        return by_id if by_id.movies else self.match_title(wanted)

    def match_id(self, wanted: Identity) -> Match:
        """The first of `wanted.ids` that is known. TMDB's ids get reused, so IMDb's can veto."""
        for source, value in wanted.ids.items():
            key = self.ids.get((source, value))
            if key is None or not self.has(key):
                continue
            if source != TMDB or not self._is_another(key, wanted):
                return Match((key,), Closeness.ID)
        return Match()

    def match_title(
        self, wanted: Identity, allowed: Callable[[int], bool] = lambda key: True
    ) -> Match:
        """The surest fit among the `allowed` movies. One with another IMDb id never fits."""
        for closeness, keys in self._fits(wanted):
            found = {key for key in keys if self.has(key) and allowed(key)}
            found = {key for key in found if not self._is_another(key, wanted)}
            if len(found) > 1 and closeness == Closeness.TITLE and wanted.year:
                title = wanted.title.casefold()
                found = {k for k in found if self.movies[k].title.casefold() == title} or found
            if found:
                return Match(tuple(sorted(found)), closeness)
        return Match()

    def candidates(self, wanted: Identity, count: int = 4) -> list[int]:
        """Movies that a person might mean, likeliest first."""
        index = self.index_titles()
        found = list(self.match_title(Identity(wanted.title, wanted.year)).movies)
        years = range(wanted.year - 1, wanted.year + 2) if wanted.year else ()
        near = [form for year in years for form in index.of_year.get(year, ())] or list(index.whole)
        for title, words in worded(wanted):
            whole = spellings.whole_form(words)
            found += sorted(index.whole.get(whole, ()), key=lambda key: self._gap(key, wanted) or 0)
            forms = [*spellings.reworded_forms(title, words), *spellings.beginnings(title, words)]
            related = _lookup(index.reworded, forms) + _lookup(index.parts, forms)
            found += self._within(1, related, wanted) if wanted.year else related
            alike = process.extract(whole, near, scorer=fuzz.ratio, score_cutoff=_CANDIDATE_SCORE)
            found += [
                key
                for key in _lookup(index.whole, [form for form, _, _ in alike])
                if (self._gap(key, wanted) or 0) <= 1
            ]
        return list(filter(self.has, dict.fromkeys(found)))[:count]

    def _fits(self, wanted: Identity) -> Iterator[tuple[Closeness, list[int]]]:
        """Ever looser ways to fit. The looser the title, the closer the year must be."""
        index = self.index_titles()
        titles = worded(wanted)
        wholes = [spellings.whole_form(words) for _, words in titles]
        same = _lookup(index.whole, wholes)
        yield Closeness.TITLE, self._within(0, same, wanted) if wanted.year else same
        yield Closeness.YEAR_OFF, self._within(1, same, wanted)
        if len(set(same)) == 1 and self.movies[same[0]].year is None:
            yield Closeness.YEAR_OFF, same

        forms = [form for title in titles for form in spellings.reworded_forms(*title)]
        reworded = _lookup(index.reworded, forms)
        yield Closeness.REWORDED, self._within(1, reworded, wanted) if wanted.year else reworded

        shorter = [form for title in titles for form in spellings.endings(*title)]
        shorter += [form for title in titles for form in spellings.safe_beginnings(*title)]
        parts = _lookup(index.parts, forms) + _lookup(index.reworded, shorter)
        yield Closeness.PART, self._within(0, parts, wanted)
        yield Closeness.MISSPELT, self._within(0, self._misspelt(wholes, wanted.year), wanted)

    def _misspelt(self, wholes: list[str], year: int | None) -> list[int]:
        known = self.index_titles().of_year.get(year, []) if year else []
        forms = [
            form
            for whole in wholes
            if len(whole) >= _MISSPELT_LENGTH
            for form, _, _ in process.extract(
                whole, known, scorer=fuzz.ratio, score_cutoff=_MISSPELT_SCORE
            )
            if spellings.numbers_in(form) == spellings.numbers_in(whole)
        ]
        return _lookup(self.index_titles().whole, forms)

    def _within(self, years: int, keys: list[int], wanted: Identity) -> list[int]:
        return [key for key in keys if (gap := self._gap(key, wanted)) is not None and gap <= years]

    def _gap(self, key: int, wanted: Identity) -> int | None:
        year = self.movies[key].year
        return abs(year - wanted.year) if year and wanted.year else None

    def _is_another(self, key: int, wanted: Identity) -> bool:
        ours, theirs = self.movies[key].ids.get(IMDB), wanted.ids.get(IMDB)
        return bool(ours and theirs and ours != theirs and self.ids.get((IMDB, theirs)) != key)


def _lookup(index: Mapping[str, list[int]], forms: Iterable[str]) -> list[int]:
    return [key for form in forms if form for key in index.get(form, ())]
