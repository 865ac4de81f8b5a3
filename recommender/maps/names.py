"""Names regions after their genres, era, tags, directors and landmark movies."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from recommender.facts import MovieFacts
from recommender.maps import wording
from recommender.maps.movie_map import WELL_KNOWN_RATINGS
from recommender.maps.portraits import prominence
from recommender.maps.series import main_title

Movies = NDArray[np.intp]

LONGEST_NAME = 30
LEAST_FIT = 0.45
"""A name of genres and era must be true of this share of a region."""
LEAST_THEME_FIT = 0.2
"""Lower, since few of the movies that deserve a tag have been given it."""
LEAST_THEME_MOVIES = 4
LEAST_THEME_LIFT = 8
FINEST_LEVEL = 2
_ERA_NAMES, _ERA_STARTS, _ERA_ENDS = zip(("", 0, 9999), *wording.ERAS, strict=True)


def _share_out(merits: Sequence[Mapping[str, float]], taken: Iterable[str]) -> list[str]:
    """A name for each region, no two alike, with the highest total merit."""
    if not merits:
        return []
    used = {name.casefold() for name in taken}
    numbered = (f"Movies {number}" for number in itertools.count(2))
    last_resorts = (name for name in numbered if name.casefold() not in used)
    columns: dict[str, int] = {}
    claims = {
        (region, columns.setdefault(name.casefold(), len(columns))): (name, merit)
        for region, options in enumerate(merits)
        for name, merit in {**options, next(last_resorts): -10}.items()
        if name.casefold() not in used
    }
    # Whole numbers, on which the solver is sure to end, and none of them 0, which means no claim.
    costs = [round(10_000 * (20 - merit)) for _, merit in claims.values()]
    matrix = csr_array((costs, tuple(np.array([*claims], np.int32).T)), dtype=np.float64)
    regions, chosen = min_weight_full_bipartite_matching(matrix)
    return [claims[claim][0] for claim in zip(regions.tolist(), chosen.tolist(), strict=True)]


@dataclass(frozen=True)
class Namer:
    facts: MovieFacts
    counts: NDArray[np.intp]
    kin: NDArray[np.int32]

    def name_all(
        self, members: Sequence[Movies], levels: Sequence[int], old_names: Sequence[str]
    ) -> list[str]:
        """Distinct names. A region keeps its old one while that nearly fits.

        Of the other names, the coarsest regions have first pick.
        """
        names = {
            region: name
            for region, name in enumerate(old_names)
            if name in self._merits(members[region], levels[region], slack=0.7)
        }
        for level in sorted(set(levels)):
            unnamed = [r for r in range(len(members)) if levels[r] == level and r not in names]
            merits = [self._merits(members[region], level) for region in unnamed]
            names.update(zip(unnamed, _share_out(merits, names.values()), strict=True))
        return [names[region] for region in range(len(members))]

    def genres_of(self, movies: Movies) -> dict[str, float]:
        """Each genre's share of the movies."""
        shares = self._shares(movies) @ self._genres[movies]
        return {self.facts.genres.names[genre]: shares[genre] for genre in np.flatnonzero(shares)}

    def _merits(self, movies: Movies, level: int, slack: float = 1) -> dict[str, float]:
        """Every name that fits. A description earns up to about 4; a last resort, less than 0."""
        shares = self._shares(movies) @ self._genres[movies]
        telling = shares * np.log1p(shares / self._usual_genres)
        genres = [genre for genre in np.argsort(-telling, kind="stable")[:4] if shares[genre]]
        main = max(genres, key=lambda genre: shares[genre] + telling[genre], default=None)
        kind = "Movies" if main is None else wording.plural(self.facts.genres.names[main])
        merits = {kind: -2.0, **dict(self._descriptions(movies, genres, level, LEAST_FIT * slack))}
        for theme, share in self._themes(movies, LEAST_THEME_FIT * slack):
            merits[wording.themed(theme, kind)] = 10 + share
        for rank, movie in enumerate(self._landmarks(movies)):
            merit = -rank / 100
            if level == FINEST_LEVEL and self.counts[movie] >= WELL_KNOWN_RATINGS:
                merit += 5
            if level < FINEST_LEVEL and main is not None and self._genres[movie, main]:
                merits[self._after(f"{kind} like", movie)] = merit
                merit -= 1
            merits[self._after("Around", movie)] = merit - 0.2
        return {name: merit for name, merit in merits.items() if len(name) <= LONGEST_NAME}

    def _descriptions(
        self, movies: Movies, genres: Sequence[int], level: int, least_fit: float
    ) -> Iterator[tuple[str, float]]:
        """Genres with or without an era, best when true of many here and of few elsewhere."""
        eras = self._eras[movies] * self._shares(movies)[:, None]
        # A coarse region holds several kinds of movie, and its name must not be one of them alone.
        strictness = 2 if level else 3
        for kind, chosen, usual in self._kinds(movies, genres):
            fits = chosen @ eras
            for era in np.flatnonzero(fits >= max(least_fit, 0.6 * fits[0])):
                lift = fits[era] / (usual * self._usual_eras[era])
                # The shorter name is better, and of two eras the narrower, which is listed first.
                merit = fits[era] ** strictness * np.log1p(lift) * (0.9 - era / 1000 if era else 1)
                if era or kind != wording.HITS:
                    yield wording.dated(_ERA_NAMES[era], kind), merit

    def _kinds(
        self, movies: Movies, genres: Sequence[int]
    ) -> Iterator[tuple[str, NDArray[np.bool_], float]]:
        """Each kind's name, which of the movies are of it, and about how common it is."""
        names, has, usual = self.facts.genres.names, self._genres[movies].T, self._usual_genres
        shares = has @ self._shares(movies)
        yield wording.HITS, self.counts[movies] >= WELL_KNOWN_RATINGS, 1.5
        for genre in genres:
            yield wording.plural(names[genre]), has[genre], usual[genre]
        for a, b in itertools.combinations(genres, 2):
            yield wording.both(names[a], names[b]), has[a] & has[b], usual[a] * usual[b] * 1.5
        # A list is for genres that gather here, none of which speaks for the whole.
        gathered = [genre for genre in genres if shares[genre] >= max(0.18, 2.5 * usual[genre])]
        for length in range(2, len(gathered[:3]) + 1):
            listed = gathered[:length]
            anyone = np.asarray(has[listed].any(axis=0))
            if anyone @ self._shares(movies) >= 1.25 * shares[listed].max():
                yield (
                    wording.either(*(names[g] for g in listed)),
                    anyone,
                    length * usual[listed].sum(),
                )

    def _themes(self, movies: Movies, least_fit: float) -> Iterator[tuple[str, float]]:
        """The directors and tags that mark these movies, each with its share of them."""
        for names, has, usual in self._theme_labels:
            rows = has[movies].tocoo()
            labels, which, uses = np.unique(rows.col, return_inverse=True, return_counts=True)
            shares = np.bincount(which, self._shares(movies)[rows.row])
            least = np.maximum(least_fit, LEAST_THEME_LIFT * usual[labels])
            marked = (uses >= LEAST_THEME_MOVIES) & (shares >= least)
            themes = zip(labels[marked], shares[marked], strict=True)
            yield from ((names[label], share) for label, share in themes if names[label])

    def _landmarks(self, movies: Movies) -> Movies:
        """The best known of the movies that are at home here, among their kin."""
        titled = movies[np.array([self.facts.titles[movie] != "" for movie in movies], bool)]
        at_home = np.isin(self.kin[titled], movies).mean(axis=1) + 0.05
        order = np.argsort(-(self.counts[titled] + 1) * at_home**2, kind="stable")
        return np.asarray(titled[order[:15]])

    def _after(self, words: str, movie: int) -> str:
        title = self.facts.titles[movie]
        name = f"{words} {title}"
        return name if len(name) <= LONGEST_NAME else f"{words} {main_title(title)}"

    def _shares(self, movies: Movies | slice) -> NDArray[Any]:
        weights = prominence(self.counts[movies])
        return np.asarray(weights / max(1, weights.sum()))

    @cached_property
    def _genres(self) -> NDArray[np.bool_]:
        nameable = np.array([*map(wording.is_nameable, self.facts.genres.names)], bool)
        return np.asarray((self.facts.genres.counts > 0).toarray() & nameable)

    @cached_property
    def _eras(self) -> NDArray[np.bool_]:
        years = self.facts.years[:, None]
        return np.asarray((years >= _ERA_STARTS) & (years <= _ERA_ENDS))

    @cached_property
    def _usual_genres(self) -> NDArray[Any]:
        return np.asarray(self._shares(slice(None)) @ self._genres + 1e-9)

    @cached_property
    def _usual_eras(self) -> NDArray[Any]:
        return np.asarray(self._shares(slice(None)) @ self._eras)

    @cached_property
    def _theme_labels(self) -> "list[tuple[list[str], csr_array[np.float32], NDArray[Any]]]":
        """For directors and for tags: their wording, which movies have them, and their shares."""
        directors, tags = self.facts.directors, self.facts.tags
        worded = [(directors.names, directors), ([*map(wording.theme, tags.names)], tags)]
        present = [(names, labels.counts.sign()) for names, labels in worded]
        return [(names, has, self._shares(slice(None)) @ has) for names, has in present]
