"""What a catalogue file would do. A dry run shows this, and an import then writes it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from movsom.catalog.editing import ID_FIELDS
from movsom.catalog.models import Movie, Source, current_revision
from movsom.catalog.spelling import imdb_code
from movsom.hosting.catalogue.additions import name_key
from movsom.hosting.catalogue.sheets.reading import Listing, Sheet
from movsom.opinions.importing.identities import read_catalogue
from recommender.matching import Catalogue, Closeness, Identity
from recommender.matching.editions import may_be
from recommender.titles import title_key


class Outcome(StrEnum):
    REFUSED = "refused"
    CHANGED = "changed"
    NEW = "new"
    SAME = "same"


@dataclass
class Step:
    """`values` are those to write, and `before` what they replace."""

    listing: Listing
    outcome: Outcome
    movie_id: int | None = None
    values: dict[str, Any] = field(default_factory=dict)
    before: dict[str, Any] = field(default_factory=dict)
    note: str = ""

    @property
    def details(self) -> list[str]:
        return [
            f"{name.replace('_', ' ')}: "
            + (f"{_shown(name, self.before[name])} → " if self.before.get(name) else "")
            + _shown(name, value)
            for name, value in self.values.items()
            if self.outcome == Outcome.CHANGED or name not in ("title", "year")
        ]


@dataclass(frozen=True)
class Plan:
    """Holds for as long as the catalogue stays at `revision`."""

    sheet: Sheet
    revision: str
    steps: list[Step]

    def having(self, outcome: Outcome) -> list[Step]:
        return [step for step in self.steps if step.outcome == outcome]

    @property
    def counts(self) -> dict[str, int]:
        return {outcome.value: len(self.having(outcome)) for outcome in Outcome}


class _RefusedError(Exception):
    pass


def plan_sheet(sheet: Sheet) -> Plan:
    revision = current_revision()
    planner = _Planner()
    return Plan(sheet, revision, list(map(planner.step, sheet.listings)))


class _Planner:
    def __init__(self) -> None:
        self.movies = Movie.objects.select_related("wanted_cover").in_bulk()
        self.catalogue = read_catalogue(Movie.objects.all())
        self.claims: dict[object, Listing] = {}
        self.namesakes: defaultdict[object, list[Listing]] = defaultdict(list)

    def step(self, listing: Listing) -> Step:
        try:
            if listing.problem:
                raise _RefusedError(listing.problem)
            key, note = _match_ids(listing.identity, self.catalogue), ""
            if key is None:
                key, note = _match_name(listing.identity, self.catalogue)
            if earlier := self._earlier(listing, key):
                if earlier.values != listing.values:
                    raise _RefusedError(f"Line {earlier.line} has this movie, or one of its ids.")
                return Step(listing, Outcome.SAME, key, note=f"It repeats line {earlier.line}.")
        except _RefusedError as error:
            return Step(listing, Outcome.REFUSED, note=str(error))
        if key is None:
            return Step(listing, Outcome.NEW, values=listing.values, note=note)
        return _change(listing, self.movies[key], self.catalogue)

    def _earlier(self, listing: Listing, key: int | None) -> Listing | None:
        """The row that has already named this movie. If none has, this one is noted."""
        wanted = listing.identity
        marks: list[object] = [*wanted.ids.items(), *([key] if key else [])]
        rivals = [self.claims[mark] for mark in marks if mark in self.claims]
        namesakes = [] if key else self.namesakes[name_key(wanted)]
        rivals += [other for other in namesakes if not _ids_differ(wanted, other.identity)]
        if not rivals:
            self.claims |= dict.fromkeys(marks, listing)
            namesakes.append(listing)
        return rivals[0] if rivals else None


def _match_ids(wanted: Identity, known: Catalogue) -> int | None:
    """An id may be mistyped, so the title or the year has to bear it out."""
    holders = {known.ids[pair] for pair in wanted.ids.items() if pair in known.ids}
    if len(holders) > 1:
        names = " and ".join(sorted(str(known.movies[key]) for key in holders))
        raise _RefusedError(f"Its ids belong to two movies, {names}. Merge them if they are one.")
    for key in holders:
        holder = known.movies[key]
        is_near = not (wanted.year and holder.year) or abs(wanted.year - holder.year) <= 1
        is_borne_out = (
            title_key(wanted.title) in map(title_key, holder.titles)
            or (is_near and _is_alike(wanted, holder))
            or (wanted.year and wanted.year == holder.year)
        )
        if not known.match_id(wanted).movie or not is_borne_out:
            raise _RefusedError(f"Its id belongs to {holder}.")
    return next(iter(holders), None)


def _match_name(wanted: Identity, known: Catalogue) -> tuple[int | None, str]:
    """By the very title and year. A looser fit is a new movie, with a warning."""
    if not wanted.title:
        raise _RefusedError("It has no title, and no id of a movie that is here.")
    match = known.match_title(wanted)
    fits = [key for key in match.movies if not _ids_differ(wanted, known.movies[key])]
    is_undated = all(known.movies[key].year is None for key in fits)
    is_exact = match.closeness == Closeness.TITLE
    is_exact |= is_undated and match.closeness == Closeness.YEAR_OFF
    names = ", ".join(str(known.movies[key]) for key in fits[:3])
    if is_exact and len(fits) > 1:
        raise _RefusedError(f"Several movies fit: {names}. Give its year or its IMDb id.")
    if is_exact and fits:
        return fits[0], ""
    return None, names and f"It may be {names}. If so, give that title and year, or merge them."


def _change(listing: Listing, movie: Movie, known: Catalogue) -> Step:
    values, note = dict(listing.values), ""
    # A title that is nothing like the movie's own is most likely a translation.
    if movie.is_listed and not _is_alike(listing.identity, known.movies[movie.pk]):
        values["other_titles"] = [values.pop("title"), *values.get("other_titles", ())]
        note = f"Its id is that of {movie}, which keeps its title."
    held = {name: getattr(movie, name) for name in values.keys() - set(ID_FIELDS)}
    for source in values.keys() & ID_FIELDS:
        is_held = known.ids.get((source, values[source])) == movie.pk
        held[source] = values[source] if is_held else known.movies[movie.pk].ids.get(source)
    # A movie that was found under another of its titles keeps its own.
    if movie.is_listed and "title" in values and values["title"] in movie.other_titles:
        del values["title"]
    if "other_titles" in values:
        titles = dict.fromkeys([*movie.other_titles, *values["other_titles"]])
        values["other_titles"] = [t for t in titles if t != values.get("title", movie.title)]
    if "cover" in values:
        wanted = getattr(movie, "wanted_cover", None)
        held["cover"] = wanted.source if wanted else ""
    if not movie.is_listed and "is_listed" not in movie.edited_fields:
        values["is_listed"], held["is_listed"] = True, False
    values = {name: value for name, value in values.items() if value != held[name]}
    return Step(listing, Outcome.CHANGED if values else Outcome.SAME, movie.pk, values, held, note)


def _is_alike(wanted: Identity, known: Identity) -> bool:
    return may_be(replace(wanted, ids={}), known)


def _ids_differ(one: Identity, other: Identity) -> bool:
    return any(other.ids.get(source, value) != value for source, value in one.ids.items())


def _shown(name: str, value: Any) -> str:
    if name == Source.IMDB:
        return imdb_code(value)
    if name == "is_listed":
        return "a member added it, and now everyone will see it"
    return ", ".join(value) if isinstance(value, list) else str(value)
