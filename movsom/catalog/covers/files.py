"""Covers from picture files, named by IMDb id or as a catalogue file announced them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from io import FileIO
from pathlib import Path, PureWindowsPath
from typing import IO

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

from movsom.catalog.covers.storage import store_cover
from movsom.catalog.covers.thumbnails import MAX_BYTES
from movsom.catalog.editing import edit_movie
from movsom.catalog.models import Movie, OutsideId, Source, WantedCover, catalogue_changed
from movsom.catalog.spelling import plain

SUFFIXES = (".jpg", ".jpeg", ".png", ".webp", ".gif")
# A short bare number is more likely some other catalogue's.
_IMDB_ID = re.compile(r"(?<![a-z])tt(\d{1,9})(?!\d)|^(\d{7,9})\.\w+$", re.ASCII)

PictureFile = tuple[str, Callable[[], IO[bytes]]]
"""A file's name, and what opens it."""


@dataclass
class Attached:
    count: int = 0
    problems: list[str] = field(default_factory=list)


def file_key(name: str) -> str:
    """A file's name without its folder or letter case."""
    return PureWindowsPath(plain(name)).name.lower()


def awaited_files() -> QuerySet[WantedCover]:
    return WantedCover.objects.filter(origin=WantedCover.Origin.FILE).exclude(due_at=None)


def files_beside(folder: Path) -> list[PictureFile]:
    """The awaited files, of a catalogue file in `folder`."""
    sources = sorted(set(awaited_files().values_list("source", flat=True)))
    paths = {source: find_beside(folder, source) for source in sources}
    return [(source, partial(FileIO, path)) for source, path in paths.items() if path]


def find_beside(folder: Path, source: str) -> Path | None:
    """Nothing outside `folder` is found."""
    path = folder / source.replace("\\", "/")
    return path if path.resolve().is_relative_to(folder.resolve()) and path.is_file() else None


def pictures_in(folder: Path) -> list[PictureFile]:
    paths = (path for path in sorted(folder.rglob("*")) if not path.name.startswith("."))
    pictures = (path for path in paths if path.suffix.lower() in SUFFIXES and path.is_file())
    return [(path.name, partial(FileIO, path)) for path in pictures]


def attach_covers(files: Iterable[PictureFile]) -> Attached:
    announced: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for wanted in WantedCover.objects.filter(origin=WantedCover.Origin.FILE):
        announced[file_key(wanted.source)][wanted.movie_id] = wanted.source
    attached = Attached()
    try:
        for name, open_file in files:
            try:
                attached.count += _attach(_claimants(name, announced[file_key(name)]), open_file)
            except ValidationError as error:
                attached.problems.append(f"{plain(name)}: {error.messages[0]}")
    finally:
        if attached.count:
            catalogue_changed()
    return attached


def _claimants(name: str, announced: dict[int, str]) -> dict[int, str]:
    exact = {movie: source for movie, source in announced.items() if source == name}
    if not exact and len(set(announced.values())) > 1:
        raise ValidationError("The catalogue file names it in several folders.")
    if announced:
        return exact or announced
    if not (found := _IMDB_ID.search(file_key(name))):
        raise ValidationError("Its name holds no IMDb id, and no catalogue file has named it.")
    ids = OutsideId.objects.filter(source=Source.IMDB, value=int(found[1] or found[2]))
    if not (movies := list(ids.values_list("movie", flat=True))):
        raise ValidationError("No movie here has that IMDb id.")
    return dict.fromkeys(movies, "")


def _attach(sources: dict[int, str], open_file: Callable[[], IO[bytes]]) -> int:
    """`sources` says, by movie id, under which name the picture was announced."""
    try:
        with open_file() as file:
            picture = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise ValidationError(f"It cannot be read: {error.strerror}.") from error
    cover = store_cover(picture)
    with transaction.atomic():
        movies = Movie.objects.select_for_update().filter(pk__in=sources)
        for movie in movies:
            edit_movie(movie, {"cover": cover}, sources[movie.pk])
    return len(movies)
