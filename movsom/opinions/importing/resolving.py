"""Which movie each entry is about."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from django.core.exceptions import ValidationError

from movsom.catalog.models import Movie
from movsom.members.models import Member
from movsom.opinions.importing.identities import whole_catalogue
from movsom.opinions.importing.reading.entries import OWN_ID, Entry, Kind
from movsom.opinions.services import clean_tag
from recommender.datasets.source import MOVIELENS
from recommender.matching import Catalogue, Closeness, Identity, Match
from recommender.matching.editions import may_be

NO_MOVIE = 0
_NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(slots=True)
class Resolved:
    """An entry and its `movie`, if it has one. `found` is what the matcher said."""

    entry: Entry
    found: Match
    movie: int | None
    is_picked: bool = False

    @property
    def key(self) -> str:
        return row_key(self.entry.movie)

    @property
    def is_loose(self) -> bool:
        """Whether the member should have a look at the match."""
        return self.is_picked or (self.found.closeness or Closeness.ID) > Closeness.TITLE

    @property
    def why_unmatched(self) -> str:
        if self.is_picked:
            return "Left unmatched"
        if self.found.movie:
            return "Another row has the closest movie"
        return "Several movies fit" if self.found.movies else "No sure match"


@dataclass
class Resolution:
    """Of several entries that say the same kind of thing about a movie, only the latest is here."""

    matched: list[Resolved] = field(default_factory=list)
    unmatched: list[Resolved] = field(default_factory=list)
    skipped: list[Entry] = field(default_factory=list)


def catalogue_for(member: Member) -> Catalogue:
    hidden = Movie.objects.filter(is_listed=False).exclude(added_by=member)
    return whole_catalogue().without(hidden.values_list("pk", flat=True))


def row_key(movie: Identity) -> str:
    """The same for all rows that name a movie in the same way."""
    ids = sorted(pair for pair in movie.ids.items() if pair[0] != OWN_ID)
    named = repr((movie.title.casefold(), movie.year, ids or movie.ids.get(OWN_ID)))
    return hashlib.blake2b(named.encode(), digest_size=8).hexdigest()


def resolve(entries: Iterable[Entry], catalogue: Catalogue, picks: Mapping[str, int]) -> Resolution:
    """`picks` holds the member's own choices, by `row_key`."""
    resolution = Resolution()
    rows = []
    for entry in map(_with_clean_tag, entries):
        found = Match() if entry.problem else find(entry.movie, catalogue, entry.is_other_medium)
        if entry.problem:
            resolution.skipped.append(entry)
        elif entry.is_other_medium and not found.movie:
            problem = "A series, episode or game that is not in the catalogue."
            resolution.skipped.append(replace(entry, problem=problem))
        elif (pick := picks.get(row_key(entry.movie), -1)) == NO_MOVIE or catalogue.has(pick):
            rows.append(Resolved(entry, found, pick or None, is_picked=True))
        else:
            rows.append(Resolved(entry, found, found.movie))
    _release_rivals(rows)
    for row in latest(rows):
        (resolution.matched if row.movie else resolution.unmatched).append(row)
    return resolution


def find(wanted: Identity, catalogue: Catalogue, by_id_alone: bool = False) -> Match:
    own = wanted.ids.get(OWN_ID, NO_MOVIE)
    # These two ids may come from another site, or be mere row numbers, so the title must agree.
    if catalogue.has(own) and str(catalogue.movies[own]) == str(wanted):
        here = catalogue.movies[own].ids
        if all(here.get(source, value) == value for source, value in wanted.ids.items()):
            return Match((own,), Closeness.ID)
    numbered = catalogue.ids.get((MOVIELENS, wanted.ids.get(MOVIELENS, NO_MOVIE)))
    if numbered and not may_be(wanted, catalogue.movies[numbered]):
        wanted = replace(wanted, ids={s: v for s, v in wanted.ids.items() if s != MOVIELENS})
    return catalogue.match_id(wanted) if by_id_alone else catalogue.match(wanted)


def latest(rows: list[Resolved]) -> list[Resolved]:
    """One row for each thing said about a movie: the latest, and of equals the last."""
    winners: dict[object, Resolved] = {}
    for row in rows:
        subject = (row.movie or row.key, row.entry.kind, row.entry.tag)
        rival = winners.setdefault(subject, row)
        if (row.entry.roughly_at or _NEVER) >= (rival.entry.roughly_at or _NEVER):
            winners[subject] = row
    return list(winners.values())


def _with_clean_tag(entry: Entry) -> Entry:
    if entry.kind != Kind.TAG or entry.problem:
        return replace(entry, tag="") if entry.tag else entry
    try:
        return replace(entry, tag=clean_tag(entry.tag))
    except ValidationError as error:
        return replace(entry, problem=error.messages[0])


def _release_rivals(rows: list[Resolved]) -> None:
    """A loose match does not stand when a differently named row has the same movie."""
    by_movie: defaultdict[int, list[Resolved]] = defaultdict(list)
    for row in rows:
        if row.movie:
            by_movie[row.movie].append(row)
    for claimants in by_movie.values():
        if len({(row.entry.movie.title.casefold(), row.entry.movie.year) for row in claimants}) > 1:
            for row in claimants:
                if row.is_loose and not row.is_picked:
                    row.movie = None
