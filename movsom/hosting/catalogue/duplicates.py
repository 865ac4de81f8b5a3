"""Movies that may be one, for an admin, who sees all."""

from collections.abc import Iterable

from movsom.catalog.enrichment.models import Lookup
from movsom.catalog.models import Movie
from movsom.explore.atlas import current_atlas
from movsom.explore.finding import search_of
from movsom.opinions.importing.identities import whole_catalogue
from recommender.matching import Identity


def search_all(query: str, limit: int) -> list[Movie]:
    return _in_order(hit.id for hit in search_of(current_atlas()).find(query, limit))


def namesakes(wanted: Identity) -> list[Movie]:
    return _in_order(whole_catalogue().match(wanted).movies)


def duplicates_of(movie: Movie, *, listed_only: bool = False) -> list[Movie]:
    """Those that Wikidata takes for the same film, then those with a like title and year."""
    item = Lookup.objects.filter(movie=movie).exclude(item="").values("item")
    same_item = Lookup.objects.filter(item__in=item).exclude(movie=movie)
    catalogue = whole_catalogue().without([movie.pk])
    alike = catalogue.candidates(Identity(movie.title, movie.year, tuple(movie.other_titles)))
    found = _in_order([*same_item.values_list("movie", flat=True), *alike])
    return [other for other in found if other.is_listed or not listed_only]


def _in_order(keys: Iterable[int]) -> list[Movie]:
    distinct = list(dict.fromkeys(keys))
    movies = Movie.objects.in_bulk(distinct)
    return [movies[key] for key in distinct if key in movies]
