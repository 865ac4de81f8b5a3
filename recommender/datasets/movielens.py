"""The three layouts of MovieLens, in a folder or a zip: ml-100k, the `::` files, the CSV sets."""

import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from numpy.typing import NDArray

from recommender.datasets import rating_files
from recommender.datasets.rating_files import MOVIE, USER, whole_number
from recommender.datasets.source import (
    ML_100K,
    MOVIELENS,
    DatasetError,
    ListedMovie,
    RatingBatch,
    TagUse,
    genre_names,
)
from recommender.progress import Progress, ignore_progress
from recommender.tables import Row, TableError, parse_whole_number, read_lines, read_table
from recommender.titles import parse_title

_RATING_FILES = ("ratings.csv", "ratings.dat", "u.data")
_ML_100K_GENRES = (
    *("unknown", "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary"),
    *("Drama", "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi"),
    *("Thriller", "War", "Western"),
)


@dataclass(frozen=True)
class _File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True)
class MovieLensFiles:
    """A `Source` over one folder's files, which are keyed by their names in lower case."""

    name: str
    files: Mapping[str, _File]

    @property
    def numbering(self) -> str:
        return ML_100K if self._rating_file == "u.data" or "u.item" in self.files else MOVIELENS

    def movies(self) -> list[ListedMovie]:
        movies: dict[int, ListedMovie] = {}
        for row in self._movie_rows():
            movie = _listed_movie(row)
            if movies.setdefault(movie.id, movie) != movie:
                raise DatasetError(row.error(f"movie {movie.id} is listed twice"))
        for row in self._csv_rows("links.csv", "movieId", "imdbId"):
            if (movie_id := _id(row, "movie id", *MOVIE)) in movies:
                movies[movie_id] = replace(
                    movies[movie_id], imdb_id=_link(row, "imdbid"), tmdb_id=_link(row, "tmdbid")
                )
        return list(movies.values())

    def ratings(
        self, progress: Progress = ignore_progress, listed: NDArray[Any] | None = None
    ) -> Iterator[RatingBatch]:
        file = self.files[self._rating_file]
        with _reading(file) as stream:
            table = rating_files.rating_table(stream, file.name)
            for batch in rating_files.star_batches(table, listed):
                yield batch
                progress(1 if stream.closed else stream.tell() / file.size)

    def own_scale_ratings(self) -> Iterator[RatingBatch]:
        file = self.files[self._rating_file]
        with _reading(file) as stream:
            yield from rating_files.own_scale_batches(rating_files.rating_table(stream, file.name))

    def tags(self) -> Iterator[TagUse]:
        if "tags.dat" in self.files:
            rows = self._split_rows("tags.dat", "::", ["userid", "movieid", "tag", "timestamp"])
        else:
            rows = self._csv_rows("tags.csv", "userId", "movieId", "tag")
        for row in rows:
            if tag := row.get("tag"):
                yield TagUse(_id(row, "user id", *USER), _id(row, "movie id", *MOVIE), tag)

    @property
    def _rating_file(self) -> str:
        return next(name for name in _RATING_FILES if name in self.files)

    def _movie_rows(self) -> Iterator[Row]:
        if self.numbering == ML_100K:
            columns = ["movieid", "title", "released", "on video", "url", *_ML_100K_GENRES]
            return self._split_rows("u.item", "|", columns)
        if "movies.dat" in self.files:
            return self._split_rows("movies.dat", "::", ["movieid", "title", "genres"])
        return self._csv_rows("movies.csv", "movieId", "title")

    def _csv_rows(self, name: str, *needed: str) -> Iterator[Row]:
        if file := self.files.get(name):
            with _reading(file) as stream:
                yield from read_table(
                    stream,
                    file.name,
                    lambda columns: all(column.lower() in columns for column in needed),
                    expected=", ".join(needed),
                )

    def _split_rows(self, name: str, separator: str, columns: Sequence[str]) -> Iterator[Row]:
        """The older files know no quoting, so the last text of a line may hold the separator."""
        if not (file := self.files.get(name)):
            return
        text = columns.index("tag" if "tag" in columns else "title")
        with _reading(file) as stream:
            for number, line in enumerate(read_lines(stream, file.name), start=1):
                *before, rest = line.split(separator, text)
                cells = before + rest.rsplit(separator, len(columns) - text - 1)
                row = Row(
                    file.name, number, dict(zip(columns, map(str.strip, cells), strict=False))
                )
                if len(cells) == len(columns):
                    yield row
                elif line.strip():
                    raise row.error(f"expected {len(columns)} cells separated by {separator}")


@contextmanager
def open_files(path: Path) -> Iterator[MovieLensFiles]:
    """Opens a folder or zip that holds a data set, perhaps in a subfolder, or one ratings file."""
    with ExitStack() as stack:
        with _explained(str(path)):
            source = _open(path, stack)
        yield source


def _open(path: Path, stack: ExitStack) -> MovieLensFiles:
    if path.is_dir():
        found = [file for file in (*path.glob("*"), *path.glob("*/*")) if file.is_file()]
        return _find_data_set(path, [_on_disk(f, str(f.relative_to(path))) for f in found])
    if zipfile.is_zipfile(path) or path.suffix.lower() == ".zip":
        archive = stack.enter_context(zipfile.ZipFile(path))
        entries = archive.infolist()
        return _find_data_set(
            path, [_File(e.filename, e.file_size, partial(archive.open, e)) for e in entries]
        )
    kind = {".dat": "ratings.dat", ".data": "u.data"}.get(path.suffix, "ratings.csv")
    return MovieLensFiles(path.stem, {kind: _on_disk(path, path.name)})


def _on_disk(path: Path, name: str) -> _File:
    return _File(name, path.stat().st_size, lambda: path.open("rb"))


def _find_data_set(path: Path, files: list[_File]) -> MovieLensFiles:
    folders: dict[PurePosixPath, dict[str, _File]] = {}
    for file in files:
        inside = PurePosixPath(file.name)
        folders.setdefault(inside.parent, {})[inside.name.lower()] = file
    found = [folder for folder, held in folders.items() if held.keys() & _RATING_FILES]
    if not found:
        raise DatasetError(f"{path} holds no ratings.csv, ratings.dat or u.data.")
    folder = min(found, key=lambda folder: len(folder.parts))
    if folder.name and len(found) > 1:
        names = ", ".join(sorted(map(str, found)))
        raise DatasetError(f"{path} holds several data sets. Choose one of: {names}.")
    name = folder.name or path.resolve().name.removesuffix(".zip")
    return MovieLensFiles(name, folders[folder])


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except TableError as error:
        raise DatasetError(error) from error
    except OSError as error:
        raise DatasetError(f"Cannot read {name}: {error.strerror or error}.") from error
    # zipfile raises RuntimeError for a password or an unknown compression.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise DatasetError(f"Cannot unpack {name}: {error}.") from error


@contextmanager
def _reading(file: _File) -> Iterator[IO[bytes]]:
    with _explained(file.name), file.open() as stream:
        yield stream


def _id(row: Row, what: str, *columns: str) -> int:
    try:
        return whole_number(row, what, *columns)
    except TableError as error:
        raise DatasetError(error) from error


def _link(row: Row, column: str) -> int | None:
    if not (text := row.get(column)):
        return None
    return parse_whole_number(text.removeprefix("tt")) or _id(row, "id", column) or None


def _listed_movie(row: Row) -> ListedMovie:
    # ml-100k has a movie called "unknown".
    parsed = parse_title("" if row.get("title") == "unknown" else row.get("title"))
    flagged = [genre for genre in _ML_100K_GENRES if row.get(genre) == "1"]
    genres = genre_names(flagged or row.get("genres").split("|"))
    year = parsed.year or parse_whole_number(row.get("year")[:4])
    return ListedMovie(
        _id(row, "movie id", *MOVIE), parsed.title, year, parsed.other_titles, genres
    )
