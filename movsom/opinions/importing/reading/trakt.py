"""Trakt's JSON: ratings, the watchlist and what was watched."""

import json
from io import BytesIO
from typing import Any

from movsom.opinions.importing.reading.entries import (
    MAX_ROWS,
    Entry,
    Kind,
    Sheet,
    TooLargeError,
    UnreadableError,
    identity,
    visible,
)
from recommender.matching.identity import IMDB, TMDB
from recommender.tables import read_lines

_KIND_BY_DATE = {
    "rated_at": Kind.RATING,
    "listed_at": Kind.WATCHLIST,
    "last_watched_at": Kind.SEEN,
    "watched_at": Kind.SEEN,
}


def read_trakt(content: bytes, file: str) -> Sheet:
    text = "".join(read_lines(BytesIO(content), file))
    # An item has about five objects and lists. This refuses a flood of them before it is built.
    if text.count("{") + text.count("[") > 20 * MAX_ROWS:
        raise TooLargeError
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"{file} is not valid JSON: {error}.") from error
    if not isinstance(items, list) or (items and not any(map(_subject, items))):
        raise UnreadableError(f"{file} is JSON, but not a list of movies from Trakt.")
    if len(items) > MAX_ROWS:
        raise TooLargeError
    places = (f"{file}, item {number}" for number in range(1, len(items) + 1))
    return Sheet("Trakt", list(map(_entry, places, map(_object, items))), scale=10)


def _entry(place: str, item: dict[str, Any]) -> Entry:
    subject = _subject(item)
    is_movie = "movie" in item
    given = _object(subject.get("ids"))
    # TMDB numbers its series apart from its movies.
    ids = {
        IMDB: _text(given, "imdb").removeprefix("tt"),
        TMDB: _text(given, "tmdb") if is_movie else "",
    }
    date = next((key for key in _KIND_BY_DATE if key in item), "rated_at")
    return Entry(
        place,
        identity(_text(subject, "title"), _text(subject, "year"), "", ids),
        Kind.RATING if item.get("rating") else _KIND_BY_DATE[date],
        written_rating=_text(item, "rating"),
        written_date=_text(item, date),
        is_other_medium=not is_movie,
    )


def _subject(item: object) -> dict[str, Any]:
    parts = _object(item)
    if "season" in parts:
        return {"title": f"A season of {_text(_object(parts.get('show')), 'title')}"}
    return _object(parts.get("movie") or parts.get("episode") or parts.get("show"))


def _object(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(parts: dict[str, Any], key: str) -> str:
    value = parts.get(key)
    return visible(str(value)) if isinstance(value, str | int | float) else ""
