"""Trains the movie map and the member map."""

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from recommender.facts import MovieFacts
from recommender.maps.cells import on_grid
from recommender.maps.kinship import find_kinship
from recommender.maps.layout import lay_out, node_shape
from recommender.maps.member_map import MemberMap
from recommender.maps.member_training import train_member_map
from recommender.maps.movie_map import KIN_COUNT, SPARE, MovieMap, PreviousMap, Region
from recommender.maps.names import Namer
from recommender.maps.portraits import Portraits, portray
from recommender.maps.regions import draw_regions
from recommender.maps.relief import nodes_under, relief
from recommender.maps.series import TitleKeys
from recommender.progress import Progress, ignore_progress, part_of
from recommender.ratings import Ratings
from somengine import Lattice, quantization_error, topographic_error

LEAST_SHARED_MOVIES = 0.6
LEAST_SHARED_EVIDENCE = 0.4
MOST_NEWLY_DESCRIBED = 0.4


def train_maps(
    ratings: Ratings,
    facts: MovieFacts,
    *,
    seed: int = 0,
    previous: PreviousMap | None = None,
    progress: Progress = ignore_progress,
) -> tuple[MovieMap, MemberMap]:
    """Movies stay near their places in `previous`, unless that came from very different data."""
    if ratings.movie_count != len(facts):
        raise ValueError(f"ratings of {ratings.movie_count} movies, but facts of {len(facts)}")
    if previous and len(previous.rows) != len(facts):
        raise ValueError(f"earlier rows of {len(previous.rows)} movies, but facts of {len(facts)}")
    if previous and not _still_of_use(previous, ratings.movie_counts, facts):
        previous = None
    # How BLAS rounds depends on its number of threads, and annealing magnifies any difference.
    with threadpool_limits(1, "blas"):
        portraits = portray(ratings, facts, seed)
        progress(0.15)
        movie_map = _empty_map()
        if len(facts):
            steps = part_of(progress, 0.15, 0.95)
            movie_map = _train_movie_map(ratings, facts, portraits, previous, seed, steps)
        member_map = train_member_map(ratings, portraits.vectors, seed)
    progress(1)
    return movie_map, member_map


def _train_movie_map(
    ratings: Ratings,
    facts: MovieFacts,
    portraits: Portraits,
    previous: PreviousMap | None,
    seed: int,
    progress: Progress,
) -> MovieMap:
    counts, vectors = ratings.movie_counts, portraits.vectors
    keys = TitleKeys.of(facts.titles)
    kinship = find_kinship(ratings, facts, keys, vectors)
    progress(0.2)
    layout = lay_out(portraits, counts, kinship, previous, seed, part_of(progress, 0.2, 0.85))
    namer = Namer(facts, counts, kinship.kin)
    regions, region_grid = draw_regions(layout, portraits.character, namer, previous)
    progress(0.95)
    som = nodes_under(vectors, layout.cells, layout.shape, Lattice(*node_shape(len(facts))))
    return MovieMap(
        cells=layout.cells.astype(np.int16),
        grid=on_grid(np.arange(len(facts), dtype=np.int32), layout.cells, layout.shape, SPARE),
        umatrix=relief(som),
        kin=kinship.kin,
        regions=regions,
        region_grid=region_grid,
        quantization_error=quantization_error(som, vectors),
        topographic_error=topographic_error(som, vectors),
        title_keys=keys,
        founding_counts=_founding_counts(previous) if previous else counts.astype(np.int32),
        founding_genre_share=previous.map.founding_genre_share if previous else _genre_share(facts),
    )


def _empty_map() -> MovieMap:
    return MovieMap(
        cells=np.zeros((0, 2), np.int16),
        grid=np.full((1, 1), SPARE, np.int32),
        umatrix=np.zeros((1, 1), np.float32),
        kin=np.zeros((0, KIN_COUNT), np.int32),
        regions=[Region("Movies", level=0, x=0, y=0, hue=0, size=0)],
        region_grid=np.zeros((1, 1, 1), np.int16),
        quantization_error=0.0,
        topographic_error=0.0,
        title_keys=TitleKeys.of([]),
        founding_counts=np.zeros(0, np.int32),
        founding_genre_share=0.0,
    )


def _founding_counts(previous: PreviousMap) -> NDArray[np.int32]:
    # Row -1 picks the -1 at the end.
    return np.append(previous.map.founding_counts, np.int32(-1))[previous.rows]


def _genre_share(facts: MovieFacts) -> float:
    return float(np.count_nonzero(np.diff(facts.genres.counts.indptr)) / max(1, len(facts)))


def _still_of_use(previous: PreviousMap, counts: NDArray[np.intp], facts: MovieFacts) -> bool:
    """Compares with the last fresh layout, so that many small changes add up too."""
    founding = previous.map.founding_counts
    carried = _founding_counts(previous)
    shared_movies = np.count_nonzero(carried >= 0) / max(len(counts), len(founding), 1)
    # A movie's facts count as one rating, since they place it while it has none.
    evidence = max((counts + 1).sum(), (founding + 1).sum(), 1)
    shared_evidence = (np.minimum(carried, counts) + 1).sum() / evidence
    return bool(
        shared_movies >= LEAST_SHARED_MOVIES
        and shared_evidence >= LEAST_SHARED_EVIDENCE
        and _genre_share(facts) - previous.map.founding_genre_share <= MOST_NEWLY_DESCRIBED
    )
