"""What a load does to the catalogue: planned at leisure, then written in one short step."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db import connection
from django.db.models import Model

from movsom.catalog.models import Movie, OutsideId, Source, current_revision
from movsom.opinions.importing.identities import read_catalogue
from movsom.opinions.models import DatasetLoad, DatasetMovie
from recommender.datasets.source import ListedMovie
from recommender.matching import Catalogue, Identity
from recommender.matching.editions import UNTITLED, Entry, may_be, reconcile
from recommender.matching.identity import IMDB, TMDB

_FACTS = ["title", "year", "other_titles", "genres", "is_listed"]
_MAX_TITLE_LENGTH = 300
_ROWS_A_STATEMENT = 300
# The later sets, which have links, have the best spellings and years.
_SOURCES_BY_TRUST = [Source.ML_100K, Source.MOVIELENS, Source.IMDB]


@dataclass(frozen=True)
class MoviePlan:
    """Holds for as long as the catalogue stays at `revision`."""

    revision: str
    entries: list[tuple[Entry, Movie]]
    added: list[Movie]
    changed: list[Movie]
    new_ids: dict[tuple[str, int], Movie]
    mistyped_ids: set[tuple[str, int]]


def plan_movies(listed: Sequence[ListedMovie], numbering: str) -> MoviePlan:
    plan = MoviePlan(current_revision(), [], [], [], {}, set())
    catalogue = read_catalogue(Movie.objects.all())
    movies = {movie.pk: movie for movie in Movie.objects.all()}
    plan.mistyped_ids.update(_mistyped_ids(listed, catalogue, movies))
    if plan.mistyped_ids:
        catalogue = _without_ids(catalogue, plan.mistyped_ids)
    changed: dict[int, Movie] = {}
    entries = reconcile(listed, numbering, catalogue)
    claims = Counter(entry.known for entry in entries)
    for entry in entries:
        if entry.known is not None and entry.known in movies:
            movie = movies[entry.known]
            # Of the listings that an admin has merged, none speaks for the movie.
            overwrite = claims[movie.pk] == 1 and _is_trusted(entry, catalogue.movies[movie.pk])
            if _update(movie, entry, overwrite):
                changed[movie.pk] = movie
        else:
            movie = Movie(title=f"{UNTITLED}{entry.listings[0].id}")
            _update(movie, entry, overwrite=True)
            plan.added.append(movie)
        plan.entries.append((entry, movie))
        for outside_id in entry.ids:
            if outside_id not in catalogue.ids:
                plan.new_ids.setdefault(outside_id, movie)
    plan.changed.extend(changed.values())
    return plan


def write_movies(plan: MoviePlan, load: DatasetLoad, tags: Mapping[int, Counter[str]]) -> None:
    Movie.objects.bulk_create(plan.added, batch_size=2000)
    Movie.objects.bulk_create(
        plan.changed, 2000, update_conflicts=True, unique_fields=["pk"], update_fields=_FACTS
    )
    for source, value in plan.mistyped_ids:
        OutsideId.objects.filter(source=source, value=value).delete()
    ids = [(str(source), value, movie.pk) for (source, value), movie in plan.new_ids.items()]
    _insert(OutsideId, ["source", "value", "movie_id"], ids)
    numbers = [
        (load.pk, listing.id, movie.pk, json.dumps(tags.get(listing.id, {})))
        for entry, movie in plan.entries
        for listing in entry.listings
    ]
    _insert(DatasetMovie, ["load_id", "number", "movie_id", "tags"], numbers)


def _mistyped_ids(
    listed: Sequence[ListedMovie], catalogue: Catalogue, movies: Mapping[int, Movie]
) -> Iterator[tuple[str, int]]:
    """Ids that members gave to movies of their own, which neither title nor year bears out."""
    for listing in listed:
        for pair in ((IMDB, listing.imdb_id or 0), (TMDB, listing.tmdb_id or 0)):
            holder = movies.get(catalogue.ids.get(pair, 0))
            if holder and not holder.is_listed and holder.year != listing.year:
                named = Identity(listing.title, listing.year, listing.other_titles)
                if not may_be(named, catalogue.movies[holder.pk]):
                    yield pair


def _without_ids(catalogue: Catalogue, dropped: set[tuple[str, int]]) -> Catalogue:
    movies = {
        key: replace(movie, ids=dict(movie.ids.items() - dropped))
        for key, movie in catalogue.movies.items()
    }
    return Catalogue(
        movies, {pair: key for pair, key in catalogue.ids.items() if pair not in dropped}
    )


def _is_trusted(entry: Entry, known: Identity) -> bool:
    def trust(ids: Mapping[str, int]) -> int:
        return max((i for i, name in enumerate(_SOURCES_BY_TRUST) if name in ids), default=-1)

    return trust(dict(entry.ids)) >= trust(known.ids)


def _update(movie: Movie, entry: Entry, overwrite: bool) -> bool:
    """Takes over the listing's facts, or else only those that are missing. True if any changed."""
    listing = entry.listings[0]
    before = {name: getattr(movie, name) for name in _FACTS}
    title = "" if movie.title.startswith(UNTITLED) else movie.title
    held = {"title": title, "year": movie.year, "genres": movie.genres, "is_listed": False}
    given = {
        "title": listing.title[:_MAX_TITLE_LENGTH],
        "year": listing.year,
        "genres": list(listing.genres),
        "is_listed": True,
    }
    # What a member typed for a movie of their own was not meant for everyone's search.
    earlier = [*movie.other_titles, title] if movie.is_listed else []
    for name, value in given.items():
        if value and name not in movie.edited_fields and (overwrite or not held[name]):
            setattr(movie, name, value)
    if "other_titles" not in movie.edited_fields:
        titles = dict.fromkeys([*earlier, listing.title, *listing.other_titles])
        movie.other_titles = [t for t in titles if t and t.casefold() != movie.title.casefold()]
    return any(getattr(movie, name) != value for name, value in before.items())


def _insert(model: type[Model], columns: list[str], rows: Sequence[tuple[Any, ...]]) -> None:
    """Several times faster than `bulk_create`, which matters while SQLite's lock is held."""
    start = f"INSERT INTO {model._meta.db_table} ({', '.join(columns)}) VALUES "
    slots = f"({', '.join(['%s'] * len(columns))})"
    with connection.cursor() as cursor:
        for first in range(0, len(rows), _ROWS_A_STATEMENT):
            part = rows[first : first + _ROWS_A_STATEMENT]
            values = [value for row in part for value in row]
            cursor.execute(start + ", ".join([slots] * len(part)), values)
