"""Which of a data set's movies a catalogue already has."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz

from recommender.datasets.source import ML_100K, ListedMovie
from recommender.matching.catalogue import Catalogue
from recommender.matching.identity import IMDB, TMDB, Identity
from recommender.matching.spellings import Closeness
from recommender.titles import title_key

UNTITLED = "Untitled movie "
_ALIKE_SCORE = 70
_FEWEST_CLASHES = 3


@dataclass
class Entry:
    """One movie of a data set: its listings, its ids, and the catalogue's key if it is there."""

    listings: list[ListedMovie]
    ids: list[tuple[str, int]]
    known: int | None = None

    @property
    def identity(self) -> Identity:
        first = self.listings[0]
        return Identity(first.title, first.year, first.other_titles, dict(self.ids))


def reconcile(listed: Sequence[ListedMovie], numbering: str, catalogue: Catalogue) -> list[Entry]:
    """Matches by id, then by title and year where just one movie fits on either side."""
    entries = _entries(listed, numbering)
    _drop_false_numbers(entries, numbering, catalogue)
    for entry in entries:
        entry.known = catalogue.match_id(entry.identity).movie
    _match_titles(entries, numbering, catalogue)
    return entries


def _entries(listed: Sequence[ListedMovie], numbering: str) -> list[Entry]:
    entries: dict[object, Entry] = {}
    for movie in listed:
        # ml-100k lists 18 movies twice. In the later sets, namesakes are different movies.
        twin = numbering == ML_100K and movie.title and (movie.title, movie.year)
        entry = entries.setdefault(twin or movie.imdb_id or (movie.id,), Entry([], []))
        entry.listings.append(movie)
        ids = [(numbering, movie.id), (IMDB, movie.imdb_id), (TMDB, movie.tmdb_id)]
        entry.ids += [(source, value) for source, value in ids if value is not None]
    return list(entries.values())


def _drop_false_numbers(entries: list[Entry], numbering: str, catalogue: Catalogue) -> None:
    """A home-made set in MovieLens's layout must not turn movie 1 into another movie."""
    pairs = [
        (entry, catalogue.movies[key])
        for entry in entries
        if (key := catalogue.ids.get(entry.ids[0])) is not None
    ]
    clashes = [(entry, known) for entry, known in pairs if not may_be(entry.identity, known)]
    if len(clashes) >= _FEWEST_CLASHES and 2 * len(clashes) > len(pairs):
        false = entries
    else:
        false = [entry for entry, known in clashes if entry.listings[0].year != known.year]
    for entry in false:
        entry.ids = [(source, value) for source, value in entry.ids if source != numbering]


def may_be(listed: Identity, known: Identity) -> bool:
    """Whether the titles or the IMDb ids bear out a match by some other id."""
    if listed.title in ("", known.title) or known.title.startswith(UNTITLED):
        return True
    if IMDB in listed.ids and listed.ids[IMDB] == known.ids.get(IMDB):
        return True
    return any(
        fuzz.token_set_ratio(ours, theirs, processor=title_key) >= _ALIKE_SCORE
        for ours in known.titles
        for theirs in listed.titles
    )


def _match_titles(entries: list[Entry], numbering: str, catalogue: Catalogue) -> None:
    """Pairs the movies that no id has paired. Either side may have the longer title."""
    taken = {entry.known for entry in entries}
    theirs = {i: entry.identity for i, entry in enumerate(entries) if entry.known is None}
    # Two numbers of one numbering are two movies, whatever their titles.
    numbered = all(numbering in movie.ids for movie in theirs.values())
    ours = {
        key: movie
        for key, movie in catalogue.movies.items()
        if key not in taken and not (numbered and numbering in movie.ids)
    }
    if not (ours and theirs):
        return
    fits = [*_fits(theirs, ours), *((rank, i, key) for rank, key, i in _fits(ours, theirs))]
    for closeness in Closeness:
        pairs = {
            (i, key) for rank, i, key in fits if rank == closeness and i in theirs and key in ours
        }
        listings, movies = Counter(i for i, _ in pairs), Counter(key for _, key in pairs)
        for i, key in pairs:
            if listings[i] == movies[key] == 1:
                entries[i].known = key
            # A movie that fits two equally well is not offered to a third that fits less well.
            theirs.pop(i, None)
            ours.pop(key, None)


def _fits(
    wanted: Mapping[int, Identity], known: Mapping[int, Identity]
) -> Iterator[tuple[Closeness | None, int, int]]:
    catalogue = Catalogue(known, {})
    for key, movie in wanted.items():
        match = catalogue.match_title(movie)
        for found in match.movies:
            if (movie.year is None) == (known[found].year is None):
                yield match.closeness, key, found
