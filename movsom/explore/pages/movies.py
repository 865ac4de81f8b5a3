"""A movie's sidebar, and what people do in it."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_POST, require_safe

from movsom.catalog.lookup import find_movie
from movsom.catalog.models import Movie
from movsom.explore.adviser import Adviser
from movsom.explore.atlas import Atlas, current_atlas
from movsom.explore.details import details_of, suggest_tags
from movsom.explore.pages.common import changed, refused
from movsom.explore.pictures import umatrix_png
from movsom.explore.prediction import predict
from movsom.explore.rating import set_rating
from movsom.explore.viewer import Viewer
from movsom.members.limits import check_rate
from movsom.opinions.models.members import STARS, STARS_RULE
from movsom.opinions.services import MAX_TAG_LENGTH, tag_movie, untag_movie

STARS_BY_TEXT = {"": None} | {f"{stars:g}": stars for stars in STARS}
YEAR = 365 * 24 * 3600


def sidebar_context(atlas: Atlas | None, viewer: Viewer, movie: Movie) -> dict[str, object]:
    """What explore/sidebar.html needs."""
    adviser = Adviser(atlas, viewer) if atlas else None
    return {
        "atlas": atlas,
        "viewer": viewer,
        "adviser": adviser,
        "movie": movie,
        "details": details_of(atlas, viewer, movie),
        "prediction": predict(adviser, movie) if adviser and viewer.ratings else None,
    }


@require_safe
def sidebar(request: HttpRequest, movie_id: int) -> HttpResponse:
    movie = find_movie(request.user, movie_id)
    context = sidebar_context(current_atlas(), Viewer.of(request), movie)
    return render(request, "explore/sidebar.html", context)


@require_POST
def rate(request: HttpRequest, movie_id: int) -> HttpResponse:
    movie = find_movie(request.user, movie_id)
    if (text := request.POST.get("stars")) is None or text not in STARS_BY_TEXT:
        return refused(request, movie, STARS_RULE)
    try:
        set_rating(Viewer.of(request), movie, STARS_BY_TEXT[text])
    except ValidationError as error:
        return refused(request, movie, error.messages[0])
    return changed(request, movie)


@require_POST
@login_required
def tag(request: HttpRequest, movie_id: int) -> HttpResponse:
    movie, member = find_movie(request.user, movie_id), Viewer.of(request).signed_in
    try:
        if "remove" in request.POST:
            untag_movie(member, movie, request.POST.get("remove", ""))
        else:
            check_rate(request, "tag")
            tag_movie(member, movie, request.POST.get("name", ""))
    except ValidationError as error:
        return refused(request, movie, error.messages[0])
    return changed(request, movie)


@require_safe
def tag_options(request: HttpRequest) -> HttpResponse:
    start = request.GET.get("name", request.GET.get("tag", ""))[:MAX_TAG_LENGTH]
    names = suggest_tags(current_atlas(), Viewer.of(request), start) if start.isprintable() else []
    return render(request, "explore/parts/tag_options.html", {"names": names})


@require_safe
def umatrix(request: HttpRequest, version: str, which: str) -> HttpResponse:
    atlas = current_atlas()
    if atlas is None:
        raise Http404
    trained = atlas.model.movie_map if which == "movies" else atlas.model.member_map
    response = HttpResponse(umatrix_png(trained.umatrix), content_type="image/png")
    if version == atlas.version.name:
        patch_cache_control(response, private=True, max_age=YEAR, immutable=True)
    return response
