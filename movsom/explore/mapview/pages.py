from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movsom.catalog.lookup import find_movie
from movsom.explore.atlas import current_atlas
from movsom.explore.pages.movies import sidebar_context
from movsom.explore.viewer import Viewer
from recommender.evidence.verdict import MATCHES


@require_safe
def map_page(request: HttpRequest, movie_id: int | None = None) -> HttpResponse:
    atlas, viewer = current_atlas(), Viewer.of(request)
    context: dict[str, object] = {"atlas": atlas, "viewer": viewer}
    if movie_id is not None:
        context = sidebar_context(atlas, viewer, find_movie(request.user, movie_id))
    if atlas is None or not atlas.present.any():
        return render(request, "map/without_map.html", context)
    context["query"] = request.GET.get("q", "")
    return render(request, "map/page.html", context)


@require_safe
def welcome(request: HttpRequest) -> HttpResponse:
    """The sidebar while no movie is selected."""
    context = {"atlas": current_atlas(), "viewer": Viewer.of(request)}
    return render(request, "explore/welcome.html", context)


@require_safe
def help_page(request: HttpRequest) -> HttpResponse:
    return render(request, "map/help.html", {"matches": MATCHES})
