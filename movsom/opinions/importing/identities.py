"""The catalogue as the matcher sees it."""

from collections import defaultdict
from sys import intern

from movsom.catalog.models import UNREVISED, Movie, MovieQuerySet, OutsideId, current_revision
from movsom.latest import Latest
from recommender.matching import Catalogue, Identity

_whole: Latest[Catalogue] = Latest()


def whole_catalogue() -> Catalogue:
    """Every movie, listed or not."""
    revision = current_revision()
    # A catalogue that was filled without naming a revision cannot be told from its next state.
    key = object() if revision == UNREVISED else revision
    return _whole.get(key, lambda: read_catalogue(Movie.objects.all(), _whole.last_built))


def read_catalogue(movies: MovieQuerySet, earlier: Catalogue | None = None) -> Catalogue:
    """Of several ids from one source, a movie's main one is the earliest."""
    outside = OutsideId.objects.filter(movie__in=movies).order_by("pk")
    rows = outside.values_list("source", "value", "movie")
    ids = {(intern(source), value): movie for source, value, movie in rows}
    ids_of: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for (source, value), movie in ids.items():
        ids_of[movie].setdefault(source, value)
    known = {
        pk: Identity(title, year, tuple(others), ids_of[pk])
        for pk, title, year, others in movies.values_list("pk", "title", "year", "other_titles")
    }
    if ids_of.keys() - known.keys():
        ids = {key: movie for key, movie in ids.items() if movie in known}
    return Catalogue(known, ids, earlier)
