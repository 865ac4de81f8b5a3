"""One viewer's present ratings, folded into the published model."""

from dataclasses import dataclass

import numpy as np
from django.utils.functional import cached_property
from numpy.typing import NDArray

from movsom.explore.atlas import Atlas
from movsom.explore.cards import Card, cards_of, with_own_stars
from movsom.explore.viewer import Viewer
from movsom.opinions.models import Mark
from recommender.evidence.surroundings import Surroundings
from recommender.ratings import Profile
from recommender.recommending.recommender import Picks


@dataclass(frozen=True)
class Adviser:
    atlas: Atlas
    viewer: Viewer

    @cached_property
    def profile(self) -> Profile:
        ratings = self.viewer.ratings
        return self.atlas.profile(np.fromiter(ratings, int), np.fromiter(ratings.values(), float))

    @cached_property
    def picks(self) -> Picks:
        return self.atlas.model.recommender.for_profile(self.profile)

    @cached_property
    def place(self) -> tuple[float, float] | None:
        """On the member map."""
        return self.atlas.model.member_map.place(self.profile)

    @cached_property
    def surroundings(self) -> Surroundings:
        return Surroundings(self.atlas.model.movie_map, self.profile)

    @cached_property
    def done_with(self) -> set[int]:
        """The ids of the movies that the viewer has rated, seen or turned down."""
        return {*self.viewer.ratings, *self.viewer.marked(Mark.Kind.SEEN, Mark.Kind.UNWANTED)}

    @cached_property
    def open_movies(self) -> NDArray[np.bool_]:
        """The rows that may be recommended."""
        return self.atlas.present & ~self.atlas.mask(self.done_with)

    @cached_property
    def newcomer_stars(self) -> dict[int, float]:
        if not self.atlas.newcomers:
            return {}
        stars = self.picks.taste.stars_of_new(self.atlas.newcomer_facts)
        return dict(zip(self.atlas.newcomers, stars.tolist(), strict=True))

    def predicted_stars(self, movie_ids: list[int]) -> dict[int, float]:
        rows = self.atlas.model.movie_rows(movie_ids)
        trained = rows[rows >= 0]
        stars = zip(self.atlas.ids(trained), self.picks.taste.stars(trained).tolist(), strict=True)
        new = self.atlas.newcomers.keys() & movie_ids
        return dict(stars) | {movie: self.newcomer_stars[movie] for movie in new}

    def cards(self, movie_ids: list[int]) -> list[Card]:
        """With the viewer's own stars, or else the predicted ones once they have rated anything."""
        cards = with_own_stars(cards_of(self.atlas, self.viewer, movie_ids), self.viewer)
        predicted = self.predicted_stars(movie_ids) if len(self.profile) else {}
        for card in cards:
            card.stars = None if card.own_stars else predicted.get(card.movie.pk)
        return cards
