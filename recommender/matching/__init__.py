"""Finding the catalogue's movie for a title and year, or an id, from elsewhere."""

from recommender.matching.catalogue import Catalogue, Match
from recommender.matching.identity import Identity
from recommender.matching.spellings import Closeness

__all__ = ["Catalogue", "Closeness", "Identity", "Match"]
