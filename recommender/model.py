"""All that one training yields, and that a request may use."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from recommender.evidence.crowd import Crowd
from recommender.evidence.tag_cloud import TagOrder
from recommender.facts import MovieFacts
from recommender.maps.landmarks import typicality
from recommender.maps.member_map import MemberMap
from recommender.maps.movie_map import MovieMap
from recommender.ranking.model import RankingModel
from recommender.recommending.recommender import Recommender
from recommender.rows import row_of, rows_of
from recommender.taste.model import TasteModel


@dataclass(frozen=True)
class Model:
    """`movie_ids` and `member_ids` ascend, and give the site's id for each row."""

    movie_ids: NDArray[np.int64]
    member_ids: NDArray[np.int64]
    facts: MovieFacts
    taste: TasteModel
    ranking: RankingModel
    movie_map: MovieMap
    member_map: MemberMap
    crowd: Crowd

    @cached_property
    def recommender(self) -> Recommender:
        return Recommender(self.taste, self.ranking, self.facts)

    @cached_property
    def tag_order(self) -> TagOrder:
        return TagOrder(self.facts.tags)

    @cached_property
    def typicality(self) -> NDArray[np.float64]:
        return typicality(self.movie_map, self.facts.genres)

    def movie_rows(self, ids: ArrayLike) -> NDArray[np.intp]:
        """The row of each id, -1 for a movie that came after this training."""
        return rows_of(self.movie_ids, ids)

    def member_row(self, member_id: int) -> int | None:
        return row_of(self.member_ids, member_id)
