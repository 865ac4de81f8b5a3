"""What the pages' views share."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django_htmx.http import trigger_client_event
from rest_framework.exceptions import ValidationError

from movsom.catalog.models import Movie
from movsom.explore.adviser import Adviser
from movsom.explore.atlas import current_atlas
from movsom.explore.filters import Filters
from movsom.explore.viewer import Viewer

Arguments = ParamSpec("Arguments")


def with_adviser(
    view: Callable[Concatenate[HttpRequest, Adviser, Arguments], HttpResponse],
) -> Callable[Concatenate[HttpRequest, Arguments], HttpResponse]:
    """Hands the view an adviser. Before the first training, the page says what it waits for."""

    @wraps(view)
    def wrapped(
        request: HttpRequest, /, *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> HttpResponse:
        if (atlas := current_atlas()) is None:
            return render(request, "explore/untrained.html")
        return view(request, Adviser(atlas, Viewer.of(request)), *args, **kwargs)

    return wrapped


def filter_context(request: HttpRequest, adviser: Adviser) -> tuple[Filters, dict[str, object]]:
    """The filters in the URL, and what explore/parts/filters.html needs to show them."""
    filters, errors = Filters(), []
    try:
        filters = Filters.read(request.GET, adviser.atlas)
    except ValidationError as error:
        errors = [str(name).replace("_", " ") for name in error.detail]
    return filters, {
        "filters": filters,
        "unreadable_filters": errors,
        "genres": adviser.atlas.genres,
        "has_runtimes": bool(adviser.atlas.runtimes.any()),
    }


def changed(request: HttpRequest, movie: Movie) -> HttpResponse:
    """The answer to a change. Whatever shows the viewer's data listens for `movsom:changed`."""
    if request.headers.get("HX-Request"):
        return trigger_client_event(HttpResponse(status=204), "movsom:changed", {"movie": movie.pk})
    return _back(request, movie)


def refused(request: HttpRequest, movie: Movie, reason: str) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=400)
    messages.error(request, reason)
    return _back(request, movie)


def _back(request: HttpRequest, movie: Movie) -> HttpResponse:
    page = request.headers.get("Referer", "")
    return redirect(page if url_has_allowed_host_and_scheme(page, request.get_host()) else movie)
