"""Choosing a movie's duplicate, comparing the two, and merging them."""

import logging
from dataclasses import dataclass

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from movsom.catalog.lookup import find_among
from movsom.catalog.models import Movie, Source
from movsom.catalog.spelling import imdb_code
from movsom.explore.atlas import Atlas, current_atlas
from movsom.hosting.catalogue.duplicates import duplicates_of, search_all
from movsom.hosting.catalogue.merging import merge_movies
from movsom.members.decorators import admin_required

MOST_FOUND = 12

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Side:
    movie: Movie
    imdb_codes: list[str]
    other_ids: list[str]
    published_ratings: int | None
    """None if the published version lacks the movie."""

    @classmethod
    def of(cls, movie: Movie, atlas: Atlas | None) -> "Side":
        ids = movie.outside_ids.order_by("source", "pk")
        row = atlas.row(movie.pk) if atlas else None
        return cls(
            movie,
            [imdb_code(one.value) for one in ids if one.source == Source.IMDB],
            [str(one) for one in ids if one.source != Source.IMDB],
            int(atlas.model.crowd.counts[row]) if atlas and row is not None else None,
        )

    def differs_at_imdb(self, other: "Side") -> bool:
        return bool(self.imdb_codes and other.imdb_codes) and self.imdb_codes != other.imdb_codes


@admin_required
@require_safe
def choose(request: HttpRequest, movie_id: int) -> HttpResponse:
    movie = find_among(Movie.objects.all(), movie_id)
    search = request.GET.get("search", "").strip()[:200]
    found = search_all(search, MOST_FOUND) if search else duplicates_of(movie)
    context = {"movie": movie, "search": search, "others": [m for m in found if m != movie]}
    return render(request, "console/catalogue/choose.html", context)


@admin_required
@require_http_methods(["GET", "HEAD", "POST"])
def merge(request: HttpRequest, old_id: int, kept_id: int) -> HttpResponse:
    if request.method != "POST":
        old, kept = get_object_or_404(Movie, pk=old_id), get_object_or_404(Movie, pk=kept_id)
        rated_both = old.ratings.filter(member__in=kept.ratings.values("member")).count()
        atlas = current_atlas()
        goes, stays = Side.of(old, atlas), Side.of(kept, atlas)
        context = {
            "old": old,
            "kept": kept,
            "sides": (goes, stays),
            "both": rated_both,
            "differ_at_imdb": goes.differs_at_imdb(stays),
        }
        return render(request, "console/catalogue/merge.html", context)
    try:
        kept = merge_movies(old_id, kept_id)
    except ValidationError as error:
        messages.error(request, error.messages[0])
        return redirect("catalogue")
    logger.info("Admin %d merged movie %d into %d.", request.user.pk, old_id, kept_id)
    messages.success(request, f"Merged into {kept}.")
    return redirect("edit-movie", kept_id)
