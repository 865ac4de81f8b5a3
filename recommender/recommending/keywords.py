"""The genres, tags and directors that a movie shares with what a person liked."""

from dataclasses import dataclass
from math import log1p
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from recommender.facts import MovieFacts
from recommender.ratings import LIKED_STARS, Profile

Kind = Literal["genre", "tag", "director"]

KIND_WEIGHTS: dict[Kind, int] = {"director": 3, "tag": 2, "genre": 1}
EXAMPLES = 3
MOST_LABELS_TRIED = 30


@dataclass(frozen=True)
class Keyword:
    name: str
    kind: Kind
    liked_count: int
    movies: list[int]
    """The best rated few of the liked movies that have it."""


def shared_keywords(
    facts: MovieFacts, profile: Profile, movie: int, count: int = 6
) -> list[Keyword]:
    """The most telling first: on many movies that the person liked, and few that they did not."""
    stars = np.zeros(len(facts), np.float32)
    stars[profile.movies] = profile.stars
    stars[movie] = 0
    found: dict[str, tuple[float, str, Kind, int, NDArray[np.int32]]] = {}
    for kind, labels in zip(KIND_WEIGHTS, (facts.directors, facts.tags, facts.genres), strict=True):
        for column in labels.commonest(movie, MOST_LABELS_TRIED).tolist():
            name, holders = labels.names[column], labels.holders(column)
            given = stars.take(holders)
            if fans := int(np.count_nonzero(given >= LIKED_STARS)):
                telling = (
                    KIND_WEIGHTS[kind] * log1p(fans) * fans / (np.count_nonzero(given > 0) + 1)
                )
                found[name.casefold()] = (float(telling), name, kind, fans, holders)
    return [
        Keyword(name, kind, fans, _best_rated(holders, stars))
        for _, name, kind, fans, holders in sorted(found.values(), key=lambda one: -one[0])[:count]
    ]


def _best_rated(movies: NDArray[np.int32], stars: NDArray[np.float32]) -> list[int]:
    liked = movies[stars.take(movies) >= LIKED_STARS]
    return list(liked[np.argsort(-stars[liked], kind="stable")[:EXAMPLES]].tolist())
