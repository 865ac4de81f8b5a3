"""Search over the catalogue, ranked by how well known the published version says a movie is."""

import json
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from movsom.catalog.models import Movie, current_revision
from movsom.catalog.search import Search, Searchable, SearchIndex
from movsom.explore.atlas import Atlas
from movsom.explore.cards import Card, cards_of
from movsom.explore.viewer import Viewer
from movsom.latest import Latest
from movsom.precompiled import precompiled

# Room for hits that turn out to be movies that only other members see.
SPARE_HITS = 5


@dataclass(frozen=True)
class _Indexed:
    index: SearchIndex
    hashes: dict[int, int]
    """Of each movie's row, to tell which have changed."""


_indexed: Latest[_Indexed] = Latest()
_search: Latest[Search] = Latest()


def find_movies(atlas: Atlas | None, viewer: Viewer, query: str, limit: int) -> list[Card]:
    matched = dict(search_of(atlas).find(query, limit + SPARE_HITS))
    cards = cards_of(atlas, viewer, matched)[:limit]
    for card in cards:
        card.matched = matched[card.movie.pk]
    return cards


def search_of(atlas: Atlas | None) -> Search:
    revision = atlas.revision if atlas else current_revision()
    index = _indexed.get(revision, _reindex).index
    fame = (atlas.model.movie_ids, atlas.model.crowd.counts) if atlas else ()
    return _search.get((index, atlas and atlas.version.name), lambda: Search(index, *fame))


def _reindex() -> _Indexed:
    earlier = _indexed.last_built or _Indexed(SearchIndex(), {})
    rows = _searchable_rows()
    hashes = {row[0]: hash(row) for row in rows}
    removed = [pk for pk, known in earlier.hashes.items() if hashes.get(pk) != known]
    added = (
        Searchable(pk, title, year, json.loads(other_titles), json.loads(directors))
        for pk, title, year, other_titles, directors in rows
        if earlier.hashes.get(pk) != hashes[pk]
    )
    return _Indexed(earlier.index.changed(removed, added), hashes)


@precompiled
def _searchable_rows() -> QuerySet[Movie, Any]:
    return Movie.objects.values_list("pk", "title", "year", "other_titles", "directors")
