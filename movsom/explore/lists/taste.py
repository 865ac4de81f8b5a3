"""A member's taste beside everyone's. "Everyone" is the published crowd, never live ratings."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from movsom.explore.adviser import Adviser
from movsom.explore.lists.territory import Territory, territory_of
from movsom.latest import Latest
from recommender.evidence.crowd import HALF_STARS
from recommender.facts import MovieFacts
from recommender.model import Model

# A genre or a decade is left out when the member has none of it and the crowd less than this.
SLIGHT_SHARE = 0.005


@dataclass(frozen=True)
class Tally:
    count: int = 0
    total: float = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.count + other.count, self.total + other.total)

    @property
    def average(self) -> float | None:
        return self.total / self.count if self.count else None


@dataclass(frozen=True)
class Tallies:
    stars: dict[str, Tally]
    genres: dict[str, Tally]
    decades: dict[str, Tally]

    @property
    def whole(self) -> Tally:
        return sum(self.stars.values(), Tally())


@dataclass(frozen=True)
class Comparison:
    """Shares are of all the member's ratings, and of all of everyone's."""

    name: str
    count: int
    share: float
    average: float | None
    everyone_share: float
    everyone_average: float | None


@dataclass(frozen=True)
class Taste:
    count: int
    average: float | None
    everyone_average: float | None
    generosity: float | None
    """How far the member's stars lie above everyone's for the same movies."""
    stars: list[Comparison]
    genres: list[Comparison]
    decades: list[Comparison]
    regions: Territory


_everyone: Latest[Tallies] = Latest()


def taste_of(adviser: Adviser) -> Taste:
    atlas = adviser.atlas
    own = _own_tallies(adviser)
    everyone = _everyone.get(atlas.version.name, lambda: _crowd_tallies(atlas.model))

    def compare(mine: dict[str, Tally], theirs: dict[str, Tally]) -> Iterator[Comparison]:
        for name in sorted(mine.keys() | theirs.keys()):
            my, their = mine.get(name, Tally()), theirs.get(name, Tally())
            share = my.count / max(1, own.whole.count)
            their_share = their.count / max(1, everyone.whole.count)
            if my.count or their_share >= SLIGHT_SHARE or name in own.stars:
                yield Comparison(name, my.count, share, my.average, their_share, their.average)

    genres = compare(own.genres, everyone.genres)
    return Taste(
        count=own.whole.count,
        average=own.whole.average,
        everyone_average=everyone.whole.average,
        generosity=_generosity(adviser),
        stars=list(compare(own.stars, everyone.stars)),
        genres=sorted(genres, key=lambda genre: (-genre.count, -genre.everyone_share)),
        decades=list(compare(own.decades, everyone.decades)),
        regions=territory_of(adviser),
    )


def _own_tallies(adviser: Adviser) -> Tallies:
    atlas, ratings = adviser.atlas, adviser.viewer.ratings
    trained = np.zeros(len(atlas.present))
    trained[adviser.profile.movies] = adviser.profile.stars
    new = np.array([ratings.get(movie, 0) for movie in atlas.newcomers], float)
    spread = (np.fromiter(ratings.values(), float)[:, None] == HALF_STARS).sum(axis=0)
    return _tallies(
        spread, (atlas.model.facts, trained > 0, trained), (atlas.newcomer_facts, new > 0, new)
    )


def _crowd_tallies(model: Model) -> Tallies:
    crowd = model.crowd
    totals = crowd.histograms @ HALF_STARS
    return _tallies(crowd.histograms.sum(axis=0), (model.facts, crowd.counts, totals))


def _tallies(
    spread: NDArray[np.integer],
    *parts: tuple[MovieFacts, NDArray[np.integer | np.bool_], NDArray[np.floating]],
) -> Tallies:
    """Each part holds some movies' facts, their numbers of ratings and their sums of stars."""
    stars = {
        f"{half:g}": Tally(count, count * half)
        for half, count in zip(HALF_STARS.tolist(), spread.tolist(), strict=True)
    }
    genres: dict[str, Tally] = {}
    decades: dict[str, Tally] = {}
    for facts, counts, totals in parts:
        starts = facts.years // 10 * 10
        groups = [
            *((genres, name, facts.genres.movies_with([name])) for name in facts.genres.names),
            *((decades, f"{start}s", starts == start) for start in np.unique(starts) if start),
        ]
        for tallies, name, movies in groups:
            tally = Tally(int(counts[movies].sum()), float(totals[movies].sum()))
            tallies[name] = tallies.get(name, Tally()) + tally
    return Tallies(stars, genres, decades)


def _generosity(adviser: Adviser) -> float | None:
    profile = adviser.profile
    above = profile.stars - adviser.atlas.model.crowd.averages[profile.movies]
    above = above[~np.isnan(above)]
    return float(above.mean()) if len(above) else None
