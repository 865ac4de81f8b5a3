"""Reads the whole rating store into arrays, for training."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from django.db import connection
from numpy.typing import NDArray

from movsom.catalog.models import Movie
from movsom.opinions.models import DatasetLoad, DatasetRating, Rating
from movsom.opinions.tags import tag_counts
from recommender.facts import Description, MovieFacts
from recommender.ratings import Ratings

ROW = np.dtype([("user", "i4"), ("movie", "i4"), ("half_stars", "i2"), ("time", "i8")])


@dataclass(frozen=True)
class Store:
    """Members are the first users, in the order of `member_ids`. The data set's raters follow."""

    ratings: Ratings
    facts: MovieFacts
    movie_ids: NDArray[np.int64]
    member_ids: NDArray[np.int64]
    load: DatasetLoad | None


def read_store() -> Store:
    with snapshot():
        load = DatasetLoad.objects.filter(is_active=True).first()
        movie_ids, facts = _read_movies()
        members = _read_member_ratings()
        raters = _read_dataset_ratings(load) if load else np.empty(0, ROW)

    member_ids, members["user"] = _renumber(members["user"])
    rater_numbers, raters["user"] = _renumber(raters["user"])
    raters["user"] += len(member_ids)
    rows = np.concatenate([members, raters])
    del raters
    row_of_movie = np.full(movie_ids.max(initial=0) + 1, -1, np.int32)
    row_of_movie[movie_ids] = np.arange(len(movie_ids))
    ratings = Ratings(
        users=rows["user"].copy(),
        movies=row_of_movie[rows["movie"]],
        stars=rows["half_stars"] / np.float32(2),
        times=rows["time"].copy(),
        user_count=len(member_ids) + len(rater_numbers),
        movie_count=len(movie_ids),
    )
    return Store(ratings, facts, movie_ids, member_ids, load)


@contextmanager
def snapshot() -> Iterator[None]:
    """Reads see one moment of the database, and hold up no writer."""
    if connection.in_atomic_block:
        yield
        return
    # Django's own transactions take SQLite's write lock.
    isolation = "DEFERRED" if connection.vendor == "sqlite" else "ISOLATION LEVEL REPEATABLE READ"
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN {isolation}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _read_movies() -> tuple[NDArray[np.int64], MovieFacts]:
    tags = tag_counts()
    listed = Movie.objects.listed().order_by("pk")
    movies = list(listed.values_list("pk", "title", "year", "genres", "directors"))
    descriptions = [
        Description(title, year, genres, directors, tags.get(pk, {}))
        for pk, title, year, genres, directors in movies
    ]
    return np.array([movie[0] for movie in movies], np.int64), MovieFacts.of(descriptions)


def _read_member_ratings() -> NDArray[np.void]:
    ratings = Rating.objects.filter(member__is_active=True, movie__is_listed=True)
    rows = ratings.order_by("member", "movie").values_list("member", "movie", "stars", "rated_at")
    return np.fromiter(
        (
            (member, movie, round(stars * 2), rated_at.timestamp() if rated_at else 0)
            for member, movie, stars, rated_at in rows
        ),
        ROW,
    )


def _read_dataset_ratings(load: DatasetLoad) -> NDArray[np.void]:
    """The load's ratings under our movie ids, in the same order from either database."""
    query = (
        "SELECT rater, movie_number, half_stars, time "
        f"FROM {DatasetRating._meta.db_table} WHERE load_number = {load.pk:d}"
    )
    rows = _fetch_from_sqlite(query) if connection.vendor == "sqlite" else _copy_out(query)

    pairs = load.movies.filter(movie__is_listed=True).values_list("number", "movie")
    numbers, movies = np.array(pairs.order_by("number"), np.int64).reshape(-1, 2).T
    rows = rows[np.isin(rows["movie"], numbers)]
    rows["movie"] = movies[np.searchsorted(numbers, rows["movie"])]

    keys = rows["user"].astype(np.int64) << 32 | rows["movie"]
    if (np.diff(keys) > 0).all():
        return rows
    # Two of the data set's movies can be one of ours. A rater's later rating then stands.
    order = np.lexsort((rows["half_stars"], rows["time"], keys))
    return np.asarray(rows[order[np.append(np.diff(keys[order]) > 0, True)]])


def _fetch_from_sqlite(query: str) -> NDArray[np.void]:
    with connection.cursor() as cursor:
        return np.fromiter(cursor.cursor.execute(query), ROW)


def _copy_out(query: str) -> NDArray[np.void]:
    """PostgreSQL's binary COPY: a field count, then each field's length and value, big-endian."""
    header_size, trailer_size = 19, 2
    wire = np.dtype(
        {
            "names": ROW.names or (),
            "formats": [">i4", ">i4", ">i2", ">i8"],
            "offsets": [6, 14, 22, 28],
            "itemsize": 36,
        }
    )
    buffer = BytesIO()
    with connection.cursor() as cursor:
        cursor.copy_expert(f"COPY ({query}) TO STDOUT (FORMAT binary)", buffer)
    return np.frombuffer(buffer.getbuffer()[header_size:-trailer_size], wire).astype(ROW)


def _renumber(numbers: NDArray[np.int32]) -> tuple[NDArray[np.int64], NDArray[np.intp]]:
    """The distinct numbers of a sorted array, and each entry's position among them."""
    is_first = np.append(True, numbers[1:] != numbers[:-1])[: len(numbers)]
    return numbers[is_first].astype(np.int64), np.cumsum(is_first) - 1
