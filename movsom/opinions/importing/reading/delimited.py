"""The CSV files of Letterboxd, IMDb, movielens.org, Criticker, our own export, and plain ones."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import islice

from movsom.opinions.importing.reading.entries import (
    MAX_ROWS,
    OWN_ID,
    Entry,
    Kind,
    Sheet,
    TooLargeError,
    UnreadableError,
    identity,
    imdb_number,
    visible,
)
from movsom.opinions.importing.reading.formulas import unguard
from recommender.datasets.source import ML_100K, MOVIELENS
from recommender.matching.identity import IMDB, TMDB
from recommender.tables import Row, column_key, read_table

_TITLE = ("title", "name", "filmname", "film", "movie", "movietitle", "filmtitle", "moviename")
_YEAR = ("year", "releaseyear", "released")
_IMDB = ("const", "imdbid", "imdb", "tconst")
_IMDB_LINK = (*_IMDB, "imdburl", "imdblink", "url", "link", "id", "movieid", *_TITLE)
_TMDB = ("tmdbid", "tmdb")
_MOVIELENS = ("movielensid", "movieid")
_IDS = (*_IMDB, *_TMDB, *_MOVIELENS, "imdburl", "imdblink", "id", "url", "link")
_DATE = (
    *("watcheddate", "daterated", "ratedat", "datewatched", "watched", "rated"),
    *("date", "timestamp", "created"),
)
_RATING = re.compile(
    r"(?:your|my|user|personal)?(?:rating|score|stars)"
    r"(?:(?:outof|of|[01](?:to)?|05(?:to)?)?(5|10|20|100))?|yourated"
)
# IMDb translates its types.
_OTHER_MEDIUM = re.compile(r"s[eé]ri|[eé]pis[oó]d|folge|podcast|game|gioco|spiel\b|jeu|juego|jogo")
_HEADERLESS = ("title", "2", "3")


@dataclass(frozen=True)
class _Service:
    """Known by one of its `columns`. `unrated` is what its file without ratings holds."""

    name: str
    columns: tuple[str, ...] = ()
    scale: int | None = None
    unrated: Kind | None = None


_OWN = _Service("MOVSOM", ("movsomid",), 5)
_IMDB_SERVICE = _Service("IMDb", ("const",), 10)
_MOVIELENS_ORG = _Service("movielens.org", ("averagerating",), 5, Kind.WATCHLIST)
_CRITICKER = _Service("Criticker", ("minireview",))
_LETTERBOXD = _Service("Letterboxd", ("letterboxduri", "watcheddate", "rewatch"), 5)
_PLAIN = _Service("a plain table")
CRITICKER = _CRITICKER.name


def read_delimited(content: bytes, file: str) -> Sheet:
    table = read_table(
        BytesIO(content),
        file,
        _is_header,
        expected="Title and Rating, or the columns of a known service",
        headerless=_HEADERLESS,
    )
    service = _service(table.columns)
    escaped = service in (_LETTERBOXD, _PLAIN) and b'\\"' in content
    rows = list(islice(table.all_rows(backslash_quotes=escaped), MAX_ROWS + 1))
    if len(rows) > MAX_ROWS:
        raise TooLargeError
    if len({row.get("userid") for row in rows if not row.flaw} - {""}) > 1:
        raise UnreadableError(f"{file} holds the ratings of several people.")
    columns = table.columns
    if columns == _HEADERLESS:
        columns = ("title", "year", "rating")
        rows = [_named(row) for row in rows]

    ratings = {name: found[1] for name in columns if (found := _RATING.fullmatch(name))}
    kind = _kind_of_file(service, columns, file, bool(ratings))
    entries = [_entry(row, service, kind, ratings) for row in rows]
    return Sheet(service.name, entries, service.scale, [row.get("releasedate") for row in rows])


def _is_header(columns: Collection[str]) -> bool:
    held = set(columns)
    if held & {*_TITLE, *_IDS} and (held & {*_YEAR} or any(map(_RATING.fullmatch, held))):
        return True
    # A Letterboxd list has a header with "Name" for the list itself, above that of its movies.
    return bool(held & {"title", *_IMDB, *_TMDB, *_MOVIELENS})


def _service(columns: Collection[str]) -> _Service:
    if {"filmname", "score", "url"} <= set(columns):
        return _CRITICKER
    services = (_OWN, _IMDB_SERVICE, _CRITICKER, _LETTERBOXD)
    if {"movieid", "imdbid", "tmdbid", "averagerating"} <= set(columns):
        return _MOVIELENS_ORG
    return next((s for s in services if any(name in columns for name in s.columns)), _PLAIN)


def _kind_of_file(
    service: _Service, columns: Collection[str], file: str, has_ratings: bool
) -> Kind | None:
    """What a row without a rating is. As a RATING, it will be skipped."""
    if service == _IMDB_SERVICE and "position" in columns:
        return Kind.WATCHLIST
    if has_ratings:
        return Kind.RATING
    if "tag" in columns:
        return Kind.TAG
    # Letterboxd's lists differ in nothing but their names.
    if re.search("watchlist|wishlist", column_key(file)):
        return Kind.WATCHLIST
    return Kind.SEEN if "watched" in column_key(file) else service.unrated


def _named(row: Row) -> Row:
    """Without a header, a row is a title or id, perhaps a year, and a rating."""
    cells = {"title": row.get("title"), "rating": row.get("3", "2")}
    return replace(row, cells=cells | {"year": row.get("2") if row.get("3") else ""})


def _entry(row: Row, service: _Service, kind: Kind | None, ratings: dict[str, str]) -> Entry:
    linked = (imdb_number(row.cells[name]) for name in _IMDB_LINK if name in row.cells)
    imdb = next(filter(None, linked), "") or row.get(*_IMDB)
    ids = {
        IMDB: imdb,
        MOVIELENS: row.get(*_MOVIELENS),
        TMDB: row.get(*_TMDB),
        ML_100K: row.get("ml100kid"),
        OWN_ID: row.get("movsomid"),
    }
    title = "" if imdb_number(row.get(*_TITLE)) else unguard(row.get(*_TITLE))
    movie = identity(title, row.get(*_YEAR), unguard(row.get("originaltitle")), ids)
    entry = Entry(f"{row.file}, line {row.line}", movie, kind, written_date=row.get(*_DATE))
    entry.tag = visible(unguard(row.get("tag")))
    medium = row.get("titletype").lower()
    entry.is_other_medium = bool(_OTHER_MEDIUM.search(medium)) or "/tv/" in row.get("url")
    for column, top in ratings.items():
        if rating := visible(row.get(column)):
            entry.kind = Kind.RATING
            entry.written_rating = f"{rating}/{top}" if top and "/" not in rating else rating
            break
    if service == _OWN:
        entry.kind = next((k for k in Kind if k == row.get("kind").lower()), Kind.RATING)
    if row.flaw:
        entry.problem = f"The row cannot be read: {row.flaw}."
    elif row.get("id") and not (movie.title or movie.ids):
        entry.problem = "Say whose id this is: name the column imdbId, tmdbId or movieId."
    return entry
