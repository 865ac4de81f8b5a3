"""A person's lists of movies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array

from recommender.facts import MovieFacts
from recommender.ranking.model import Interest, RankingModel, stars_of
from recommender.ratings import HIGHEST_STARS, LIKED_STARS, LOWEST_STARS, Profile
from recommender.recommending.listing import Mask, varied_best
from recommender.taste.model import TasteModel
from recommender.vectors import label_rows

DEFAULT_DIAL = 0.2
DISLIKED_BELOW = 3.0
# Four on a scale from one to five comes to a little under four of the site's stars.
LIKED_FROM = LIKED_STARS - 0.2
NEAR_THE_BEST = 0.75
STARS_WEIGHT = 0.22
ENOUGH_STARS = 4.5
MOST_FAME_DISCOUNT = 0.85
MOST_VARIETY = 1.5
NEW_KIN_WEIGHT = 5
QUICK_FAME_DISCOUNT = 0.4


@dataclass(frozen=True)
class Recommendation:
    movie: int
    stars: float
    because: int | None
    """The rated and liked movie that added most to this one's score."""


@dataclass(frozen=True)
class Recommender:
    """One version's models. Threads may share it."""

    taste: TasteModel
    ranking: RankingModel
    facts: MovieFacts

    @cached_property
    def fame(self) -> NDArray[np.float32]:
        """The log of each movie's count, levelling off among the obscure."""
        counts = self.ranking.counts
        return np.asarray(np.log(counts + 0.03 * counts.max(initial=1)), np.float32)

    @cached_property
    def little_known(self) -> Mask:
        """The movies with too few ratings to be recommended on those alone."""
        counts = self.ranking.counts
        return np.asarray(counts <= np.clip(counts.max(initial=0) // 50, 1, 20))

    def for_profile(self, profile: Profile) -> "Picks":
        return Picks(self, profile)

    def quick_pick(
        self, movies: ArrayLike, count: int, *, allowed: Mask | None = None
    ) -> list[Recommendation]:
        """The list for someone who loves `movies` alone, leaning to their like, away from fame."""
        named = np.unique(np.asarray(movies, np.int32))
        profile = Profile.of(named, np.full(len(named), self.taste.scale[1]))
        picks, vectors = self.for_profile(profile), self.ranking.vectors
        likeness = vectors @ vectors[named].T + self._genres @ self._genres[named].toarray().T
        scores = picks.appeal - QUICK_FAME_DISCOUNT * self.fame + likeness.max(axis=1, initial=0)
        chosen = varied_best(scores, picks.candidates(allowed), self.ranking, count)
        # Each goes with the named movie that it most resembles.
        return picks.listed(chosen, likeness[chosen].T.clip(1e-6))

    @cached_property
    def _genres(self) -> "csr_array[np.float32]":
        return label_rows(self.facts.genres)

    def on_own_scale(self, stars: float) -> float:
        """The site's stars, on the scale of the ratings that the models were trained on."""
        return float(np.interp(stars, [LOWEST_STARS, HIGHEST_STARS], self.taste.scale))


class Picks:
    """One person's lists. The work that they share is done once, when first needed."""

    def __init__(self, recommender: Recommender, profile: Profile) -> None:
        self.recommender = recommender
        self.profile = profile
        self.taste = recommender.taste.fold_in(profile)
        self._given_stars = stars_of(profile.stars, recommender.taste.scale)

    @cached_property
    def stars(self) -> NDArray[np.float32]:
        """Every movie's predicted stars."""
        return self.taste.stars()

    @cached_property
    def interest(self) -> Interest:
        return self.recommender.ranking.fold_in(self.profile)

    @property
    def scores(self) -> NDArray[np.float32]:
        return self.interest.scores

    @cached_property
    def appeal(self) -> NDArray[np.floating]:
        """On a log scale, how likely the person is to see each movie and like it."""
        return np.log(self.scores) + STARS_WEIGHT * np.minimum(self._site_stars, ENOUGH_STARS)

    @cached_property
    def welcome(self) -> Mask:
        """The movies that this person would probably not dislike, rated ones included.

        Someone who is hard to please still gets the best that there is.
        """
        best = self._site_stars.max(initial=LOWEST_STARS)
        return np.asarray(self._site_stars >= min(DISLIKED_BELOW, best - NEAR_THE_BEST))

    @cached_property
    def _site_stars(self) -> NDArray[np.float32]:
        return stars_of(self.stars, self.recommender.taste.scale)

    def top(
        self, count: int, *, allowed: Mask | None = None, dial: float = DEFAULT_DIAL
    ) -> list[Recommendation]:
        """The `best` movies, each with its stars and its reason."""
        return self.explained(self.best(count, allowed=allowed, dial=dial))

    def best(
        self, count: int, *, allowed: Mask | None = None, dial: float = DEFAULT_DIAL
    ) -> NDArray[np.intp]:
        """The best unrated movies. `dial` runs from 0 (familiar) to 1 (serendipitous)."""
        ranking, variety = self.recommender.ranking, MOST_VARIETY * dial**2
        scores = self.appeal - MOST_FAME_DISCOUNT * dial * self.recommender.fame
        return varied_best(scores, self.candidates(allowed), ranking, count, variety)

    def explained(self, movies: NDArray[np.intp]) -> list[Recommendation]:
        return self.listed(movies, self.interest.score_parts(movies))

    def new_for_you(self, count: int, *, allowed: Mask | None = None) -> list[Recommendation]:
        """Movies with few ratings or none, chosen by what is known about them."""
        recommender = self.recommender
        fondness = NEW_KIN_WEIGHT * (self._given_stars - DISLIKED_BELOW) / 2
        kin = recommender.taste.kin[self.profile.movies]
        scores = self.interest.likeness + fondness @ kin
        scores += STARS_WEIGHT * self._site_stars
        candidates = self.candidates(allowed) & recommender.little_known
        movies = varied_best(scores, candidates, recommender.ranking, count)
        kin_parts = fondness[:, None] * kin[:, movies].toarray()
        return self.listed(movies, self.interest.likeness_parts(movies) + kin_parts)

    def candidates(self, allowed: Mask | None) -> Mask:
        """Those of `allowed` that are welcome and unrated."""
        candidates = self.welcome.copy() if allowed is None else self.welcome & allowed
        candidates[self.profile.movies] = False
        return candidates

    def listed(self, movies: NDArray[np.intp], parts: NDArray[np.floating]) -> list[Recommendation]:
        """`parts` holds what each rated movie (a row) added to each of `movies`."""
        liked = self._given_stars >= LIKED_FROM
        sources = self.profile.movies[liked]
        return [
            Recommendation(
                int(movie),
                float(self.stars[movie]),
                int(sources[part.argmax()]) if part.max(initial=0) > 0 else None,
            )
            for movie, part in zip(movies, parts[liked].T, strict=True)
        ]
