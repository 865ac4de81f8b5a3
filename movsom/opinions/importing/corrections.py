"""Offering movies for a doubtful row, and reading the member's choice."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.http import QueryDict

from movsom.catalog.models import Movie
from movsom.opinions.importing.reading.entries import identity, imdb_number, visible
from movsom.opinions.importing.resolving import NO_MOVIE, Resolved
from recommender.matching import Catalogue
from recommender.matching.identity import IMDB
from recommender.tables import parse_whole_number

_KEY_LENGTH = 16


@dataclass(frozen=True)
class Doubt:
    row: Resolved
    candidates: list[Movie]


def one_for_each_movie(rows: Iterable[Resolved]) -> list[Resolved]:
    """A choice holds for all rows that name the movie alike, so it is asked for once."""
    first: dict[str, Resolved] = {}
    for row in rows:
        first.setdefault(row.key, row)
    return list(first.values())


def doubts(rows: Iterable[Resolved], catalogue: Catalogue) -> list[Doubt]:
    offered = [
        (
            row,
            dict.fromkeys(
                [row.movie, *row.found.movies[:9], *catalogue.candidates(row.entry.movie)]
            ),
        )
        for row in rows
    ]
    wanted = {key for _, keys in offered for key in keys if key}
    movies = Movie.objects.in_bulk(wanted)
    return [Doubt(row, [movies[key] for key in keys if key in movies]) for row, keys in offered]


def read_picks(form: QueryDict, catalogue: Catalogue) -> tuple[dict[str, int], list[str]]:
    """The choices that were changed, by row key, and a message for each title not found."""
    picks: dict[str, int] = {}
    failures = []
    for name in form:
        field, _, key = name.partition("-")
        text = visible(form.get(name, ""))
        if len(key) != _KEY_LENGTH or not key.isalnum() or not text:
            continue
        if field == "pick" and (movie := parse_whole_number(text)) is not None:
            if movie == NO_MOVIE or catalogue.has(movie):
                picks.setdefault(key, movie)
        elif field == "find":
            imdb = imdb_number(text)
            wanted = identity("" if imdb else text, "", "", {IMDB: imdb})
            if movie := catalogue.match(wanted).movie:
                picks[key] = movie
            else:
                near = ", ".join(str(catalogue.movies[k]) for k in catalogue.candidates(wanted))
                failures.append(f"No single movie fits “{text}”." + (near and f" Try: {near}."))
    return picks, failures
