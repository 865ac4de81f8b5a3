"""Opening a data set as a stream, and reading one whole."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recommender.datasets.movielens import MovieLensFiles, open_files
from recommender.datasets.sample import SAMPLE, Sample
from recommender.datasets.source import DatasetError, RatingBatch, Source, TagUse
from recommender.facts import Description, MovieFacts
from recommender.ratings import Ratings


@dataclass(frozen=True)
class Dataset:
    """`user_ids` and `movie_ids` are sorted, and give each row's id in the files."""

    name: str
    ratings: Ratings
    facts: MovieFacts
    user_ids: NDArray[Any]
    movie_ids: NDArray[Any]


@contextmanager
def open_source(path: str | Path) -> Iterator[Source]:
    """Opens a MovieLens folder or zip, a single file of ratings, or "sample"."""
    if str(path) == SAMPLE:
        yield Sample()
    else:
        with open_files(Path(path)) as files:
            yield files


def read_dataset(path: str | Path, *, own_scale: bool = False) -> Dataset:
    """Reads what `open_source` opens. Of two ratings of a movie by one user, the later counts.

    With `own_scale`, ids may be any text, and the scale runs from the least rating to the greatest.
    """
    with open_source(path) as source:
        if own_scale and isinstance(source, MovieLensFiles):
            batches = list(source.own_scale_ratings())
        else:
            batches = list(source.ratings())
        if not any(len(batch.stars) for batch in batches):
            raise DatasetError(f"{path} holds no ratings.")
        rated = _joined(batches)
        del batches
        numeric = rated.movies.dtype.kind == "i"
        listed = {movie.id: movie for movie in source.movies()} if numeric else {}
        tags = count_tags(source.tags())
    user_ids = np.unique(rated.users)
    movie_ids = np.union1d(rated.movies, np.array(list(listed), rated.movies.dtype))
    ratings = Ratings(
        users=np.searchsorted(user_ids, rated.users).astype(np.int32),
        movies=np.searchsorted(movie_ids, rated.movies).astype(np.int32),
        stars=rated.stars,
        times=rated.times,
        user_count=len(user_ids),
        movie_count=len(movie_ids),
    )
    if own_scale:
        ratings = replace(ratings, scale=(float(rated.stars.min()), float(rated.stars.max())))
    descriptions = [
        Description(movie.title, movie.year, movie.genres, tags=tags.get(movie_id, {}))
        if (movie := listed.get(movie_id))
        else Description(tags=tags.get(movie_id, {}))
        for movie_id in movie_ids.tolist()
    ]
    kept = latest_ratings(ratings.users, ratings.movies, ratings.times)
    ratings = ratings if kept is None else ratings.take(kept)
    return Dataset(source.name, ratings, MovieFacts.of(descriptions), user_ids, movie_ids)


def latest_ratings(
    users: NDArray[Any], movies: NDArray[Any], times: NDArray[Any]
) -> NDArray[np.intp] | None:
    """The position of the latest rating for each user and movie. None if no pair is repeated."""
    pairs = users.astype(np.int64) << 32 | movies
    if np.diff(np.sort(pairs)).all():
        return None
    order = np.lexsort((times, pairs))
    return np.sort(order[np.append(np.diff(pairs[order]) != 0, True)])


def count_tags(
    uses: Iterable[TagUse], spell: Callable[[str], str] = lambda tag: " ".join(tag.lower().split())
) -> dict[int, Counter[str]]:
    """How often each movie was given each tag. A tag that `spell` leaves empty is dropped."""
    spelled: dict[str, str] = {}
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for use in uses:
        if use.tag not in spelled:
            spelled[use.tag] = spell(unicodedata.normalize("NFC", use.tag))
        if tag := spelled[use.tag]:
            counts[use.movie][tag] += 1
    return dict(counts)


def _joined(batches: list[RatingBatch]) -> RatingBatch:
    """Where one batch has ids of text, all become text."""
    return RatingBatch(
        np.concatenate([batch.users for batch in batches]),
        np.concatenate([batch.movies for batch in batches]),
        np.concatenate([batch.stars for batch in batches]),
        np.concatenate([batch.times for batch in batches]),
    )
