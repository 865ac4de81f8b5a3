"""A load writes its ratings unseen, and then switches to them and their movies in one commit."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from threading import Event

import numpy as np
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from tqdm import tqdm

from movsom.catalog.models import catalogue_changed, lock_catalogue
from movsom.database import exclusive
from movsom.opinions.importing.kept import apply_kept_rows
from movsom.opinions.loading.movies import plan_movies, write_movies
from movsom.opinions.loading.rating_rows import purge_inactive_loads, write_ratings
from movsom.opinions.models import DatasetLoad, DatasetRating
from movsom.opinions.services import clean_tag
from recommender.datasets import DatasetError, open_source
from recommender.datasets.download import download
from recommender.datasets.reading import count_tags
from recommender.datasets.sample import SAMPLE
from recommender.datasets.source import ListedMovie, RatingBatch, Source
from recommender.progress import Progress


@dataclass(frozen=True)
class Loaded:
    name: str
    ratings: int
    movies: int
    new_movies: int

    def __str__(self) -> str:
        return (
            f"Loaded {self.name}: {self.ratings:,} ratings of {self.movies:,} movies, "
            f"{self.new_movies:,} of them new to the catalogue."
        )


def load_source(source: str, *, min_ratings: int = 0) -> Loaded:
    """Replaces the data set's raters with those of a folder, a zip, a download or "sample".

    Movies with fewer than `min_ratings` are left out. Shows progress on standard error, and
    raises DatasetError, or DownloadError, with nothing changed.
    """
    with exclusive("load"), _located(source) as path, open_source(path) as opened:
        purge_inactive_loads()
        try:
            loaded = _load(opened, min_ratings)
        except DatasetError:
            purge_inactive_loads()
            raise
        with _step("Tidying up"):
            apply_kept_rows()
            purge_inactive_loads()
    return loaded


def _load(source: Source, min_ratings: int) -> Loaded:
    with _step("Reading movies"):
        movies = source.movies()
    load = DatasetLoad.objects.create(name=source.name[:200])
    with _counting_tags(source) as counting:
        movies = _write_ratings(source, load, movies, min_ratings)
        tags = counting.result()

    with _step("Matching movies"):
        plan = plan_movies(movies, source.numbering)
        with transaction.atomic():
            if lock_catalogue() != plan.revision:
                plan = plan_movies(movies, source.numbering)
            write_movies(plan, load, tags)
            DatasetLoad.objects.update(is_active=False)
            load.is_active = True
            load.save()
            catalogue_changed()
    return Loaded(source.name, load.rating_count, len(plan.entries), len(plan.added))


def _write_ratings(
    source: Source, load: DatasetLoad, movies: list[ListedMovie], min_ratings: int
) -> list[ListedMovie]:
    """Returns the movies that are kept."""
    listed = np.array([movie.id for movie in movies]) if movies else None
    kept = None
    if min_ratings > 0 or not movies:
        counts: Counter[int] = Counter()
        with _step("Counting ratings") as progress:
            for batch in source.ratings(progress, listed):
                numbers, sizes = np.unique_counts(batch.movies)
                counts.update(dict(zip(numbers.tolist(), sizes.tolist(), strict=True)))
        movies = movies or [ListedMovie(number, "") for number in sorted(counts)]
        movies = [movie for movie in movies if counts[movie.id] >= min_ratings]
        kept = np.array([movie.id for movie in movies], np.int32)

    with _step(f"Loading {source.name}") as progress:
        for batch in _read_ahead(source.ratings(progress, listed)):
            write_ratings(load, batch if kept is None else batch.of_movies(kept))
        load.rating_count = DatasetRating.objects.filter(load_number=load.pk).count()
    if not load.rating_count:
        what = f"movie with {min_ratings:,} or more ratings" if min_ratings > 0 else "ratings"
        raise DatasetError(f"{source.name} holds no {what}.")
    return movies


def _read_ahead(batches: Iterator[RatingBatch]) -> Iterator[RatingBatch]:
    """A thread reads the next batch while the database takes in this one."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(batches, None))
        while batch := coming.result():
            coming = pool.submit(lambda: next(batches, None))
            yield batch


@contextmanager
def _counting_tags(source: Source) -> Iterator[Future[Mapping[int, Counter[str]]]]:
    """In a thread, which has the other core while the database takes in the ratings."""
    abandoned = Event()
    uses = takewhile(lambda use: not abandoned.is_set(), source.tags())
    with ThreadPoolExecutor(1) as pool:
        try:
            yield pool.submit(count_tags, uses, _tag_name)
        finally:
            abandoned.set()


@contextmanager
def _located(source: str) -> Iterator[str | Path]:
    path = Path(source).expanduser()
    if source == SAMPLE or (source and path.exists()):
        yield source if source == SAMPLE else path.absolute()
        return
    if not re.fullmatch(r"[A-Za-z0-9][\w-]*", source):
        raise DatasetError(f"There is no folder or file {source}.")
    # One fixed folder, so that the next download clears away what a killed one left.
    folder = settings.MOVSOM_HOME / "download"
    folder.mkdir(parents=True, exist_ok=True)
    try:
        url = f"{settings.MOVSOM_DATASETS_URL.rstrip('/')}/{source}.zip"
        with _step(f"Downloading {source}") as progress:
            download(url, folder / f"{source}.zip", progress)
        yield folder / f"{source}.zip"
    finally:
        shutil.rmtree(folder)


@contextmanager
def _step(name: str) -> Iterator[Progress]:
    layout = "{desc:<30}{percentage:4.0f}% |{bar:24}| {elapsed}"
    with tqdm(desc=name, total=100, bar_format=layout, mininterval=0.5) as bar:

        def progress(done: float) -> None:
            bar.update(round(100 * done) - bar.n)

        yield progress
        progress(1)


def _tag_name(text: str) -> str:
    try:
        return clean_tag(text)
    except ValidationError:
        return ""
