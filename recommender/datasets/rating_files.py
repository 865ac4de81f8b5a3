"""Files of user, movie, rating and time."""

import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from recommender.datasets.source import RatingBatch
from recommender.ratings import HIGHEST_STARS, LOWEST_STARS
from recommender.tables import Row, Table, parse_number, parse_whole_number, read_lines, read_table

USER = ("userid", "user", "member", "memberid", "customer", "customerid")
MOVIE = ("movieid", "movie", "itemid", "item", "productid", "product", "bookid", "book")
STARS = ("rating", "stars", "score")
TIME = ("timestamp", "time", "date")
BATCH_LINES = 200_000
_PLAIN_COLUMNS = (USER[0], MOVIE[0], STARS[0], TIME[0])
_ALL_HALF_STARS = np.arange(2 * LOWEST_STARS, 2 * HIGHEST_STARS + 1) / 2
_LAST_TIME = 2**37
_LARGEST_RATING = 1e30
# Some programs write a column of whole numbers as 7.0.
_PLAIN_ID = re.compile(r"(0|[1-9][0-9]{0,17})(?:[.,]00?)?")
# As ids, "007" and "7" differ.
_LEADING_ZERO = re.compile(r"0(?<![0-9.]0)[0-9]")


def rating_table(stream: IO[bytes], file: str) -> Table:
    if file.lower().endswith(".dat"):
        # Read as single colons, "::" leaves an empty column between every two.
        columns = [USER[0], "", MOVIE[0], "", STARS[0], "", TIME[0]]
        return Table(file, read_lines(stream, file), ":", columns)
    expected = "userId, movieId and rating"
    return read_table(stream, file, _is_header, expected=expected, headerless=_PLAIN_COLUMNS)


def star_batches(table: Table, listed: NDArray[Any] | None) -> Iterator[RatingBatch]:
    """Ratings in half stars under numeric ids."""
    for lines, part in _parts(table):
        batch = _read_clean_lines(table, lines)
        yield batch if batch and _is_sound(batch, listed) else _read_row_by_row(part, listed)


def own_scale_batches(table: Table) -> Iterator[RatingBatch]:
    """Ratings on any scale, under any ids. A batch's ids stay text unless all are plain numbers."""
    for lines, part in _parts(table):
        text = "".join(lines)
        is_plain = "+" not in text and not _LEADING_ZERO.search(text)
        yield (is_plain and _read_clean_lines(table, lines)) or _read_any_ids(part)


def whole_number(row: Row, what: str, *columns: str) -> int:
    number = parse_whole_number(row.get(*columns))
    if number is None:
        raise row.error(f"the {what} must be a whole number, not {row.get(*columns)[:40]!r}")
    return number


def _is_header(columns: Collection[str]) -> bool:
    return all(any(name in columns for name in names) for names in (USER, MOVIE, STARS))


def _parts(table: Table) -> Iterator[tuple[list[str], Table]]:
    """A batch of lines at a time, and a table of those alone."""
    line = table.line
    while lines := list(islice(table.lines, BATCH_LINES)):
        yield lines, replace(table, lines=iter(lines), line=line)
        line += len(lines)


def _read_clean_lines(table: Table, lines: list[str]) -> RatingBatch | None:
    """The fast way. None when some line needs a closer look."""
    user, movie, stars, time = (
        next((name for name in names if name in table.columns), None)
        for names in (USER, MOVIE, STARS, TIME)
    )
    kinds = {user: "i4", movie: "i4", stars: "f4", time: "i8"}
    fields = [(f"f{i}", kinds.get(name, "S1")) for i, name in enumerate(table.columns)]
    try:
        with warnings.catch_warnings(action="ignore"):
            rows = np.loadtxt(lines, fields, delimiter=table.delimiter, comments=None, ndmin=1)
    except ValueError:
        return None
    cells = {name: np.ascontiguousarray(rows[f"f{i}"]) for i, name in enumerate(table.columns)}
    times = cells[time] if time else np.zeros(len(rows), np.int64)
    batch = RatingBatch(cells[str(user)], cells[str(movie)], cells[str(stars)], times)
    in_range = (batch.users >= 0) & (batch.movies >= 0) & (np.abs(times) < _LAST_TIME)
    return batch if (in_range & (np.abs(batch.stars) <= _LARGEST_RATING)).all() else None


def _is_sound(batch: RatingBatch, listed: NDArray[Any] | None) -> bool:
    is_known = listed is None or np.isin(batch.movies, listed).all()
    return bool(is_known and np.isin(batch.stars, _ALL_HALF_STARS).all())


def _read_any_ids(table: Table) -> RatingBatch:
    users, movies, stars, times = [], [], [], []
    for row in table:
        users.append(row.get(*USER))
        movies.append(row.get(*MOVIE))
        if not (users[-1] and movies[-1]):
            raise row.error("the user or the item is missing")
        stars.append(_rating(row))
        times.append(_time(row))
    return RatingBatch(
        _ids(users), _ids(movies), np.array(stars, np.float32), np.array(times, np.int64)
    )


def _read_row_by_row(table: Table, listed: NDArray[Any] | None) -> RatingBatch:
    known = None if listed is None else set(listed.tolist())
    half_stars = set(_ALL_HALF_STARS.tolist())
    users, movies, stars, times = [], [], [], []
    for row in table:
        users.append(whole_number(row, "user id", *USER))
        movies.append(whole_number(row, "movie id", *MOVIE))
        stars.append(_rating(row))
        times.append(_time(row))
        if stars[-1] not in half_stars:
            raise row.error(f"ratings run from 0.5 to 5 in halves, but this is {stars[-1]:g}")
        if known is not None and movies[-1] not in known:
            raise row.error(f"movie {movies[-1]} is not in the data set's list of movies")
    return RatingBatch(
        np.array(users, np.int32),
        np.array(movies, np.int32),
        np.array(stars, np.float32),
        np.array(times, np.int64),
    )


def _rating(row: Row) -> float:
    rating = parse_number(row.get(*STARS))
    if rating is None or abs(rating) > _LARGEST_RATING:
        raise row.error(f"the rating must be a number, not {row.get(*STARS)[:40]!r}")
    return rating


def _time(row: Row) -> int:
    text = row.get(*TIME) or "0"
    seconds = parse_number(text)
    if seconds is not None and abs(seconds) < 1000 * _LAST_TIME:
        # Seconds will not grow this large for 4,000 years, so such a number counts milliseconds.
        return int(seconds if abs(seconds) < _LAST_TIME else seconds / 1000)
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise row.error(f"the time must be Unix seconds or YYYY-MM-DD, not {text[:40]!r}") from None
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def _ids(texts: list[str]) -> NDArray[Any]:
    distinct = set(texts)
    numbers = {text: int(found[1]) for text in distinct if (found := _PLAIN_ID.fullmatch(text))}
    is_plain = len(numbers) == len(distinct)
    return np.array([numbers[t] for t in texts], np.int64) if is_plain else np.array(texts, np.str_)
