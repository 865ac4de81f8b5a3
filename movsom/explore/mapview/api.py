"""The data of the canvas. Every answer names the atlas that it belongs to."""

from collections.abc import Callable

from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.cache import patch_cache_control
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import api_view, authentication_classes
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from movsom.explore.adviser import Adviser
from movsom.explore.api.requests import as_bad_request, parse
from movsom.explore.atlas import require_atlas
from movsom.explore.mapview import lenses, schemas
from movsom.explore.mapview.chart import Answer, Chart, chart_of
from movsom.explore.mapview.personal import PERSONAL_LENSES, personal_layer
from movsom.explore.pages.movies import YEAR
from movsom.explore.viewer import Viewer
from movsom.opinions.services import clean_tag


def _one_of(names: list[str]) -> list[OpenApiParameter]:
    return [OpenApiParameter("name", str, "path", enum=names)]


@extend_schema(operation_id="map_key", responses=schemas.MapKeySerializer)
@api_view(["GET"])
def current_key(request: Request) -> Response:
    """The key under which the map's public data is now served."""
    return Response({"key": require_atlas().key})


@extend_schema(operation_id="map_outline", responses=schemas.MapOutlineSerializer)
@api_view(["GET"])
@authentication_classes([])
def outline(request: Request, key: str) -> HttpResponse:
    """The regions, and how well known the movie in each cell is."""
    return _public(request, key, lambda chart: chart.outline)


@extend_schema(operation_id="map_tile", responses=schemas.MapTileSerializer)
@api_view(["GET"])
@authentication_classes([])
def tile(request: Request, key: str, level: int, column: int, row: int) -> HttpResponse:
    """The best landmark in each of 16 by 16 blocks. A block is 2 to the `level` cells wide."""

    def build(chart: Chart) -> Answer:
        if not chart.has_tile(level, column, row):
            raise NotFound("The map has no such tile.")
        return chart.remember((level, column, row), lambda: chart.tile(level, column, row))

    return _public(request, key, build)


@extend_schema(
    operation_id="map_lens",
    parameters=_one_of(list(lenses.FIXED_LENSES)),
    responses=schemas.MapLensSerializer,
)
@api_view(["GET"])
@authentication_classes([])
def fixed_lens(request: Request, key: str, name: str) -> HttpResponse:
    """A lens that is the same for everyone."""
    if not (build := lenses.FIXED_LENSES.get(name)):
        raise NotFound("There is no such lens.")
    return _public(request, key, lambda chart: chart.remember(name, lambda: build(chart)))


@extend_schema(
    operation_id="map_genre_lens",
    parameters=[schemas.GenreQuery],
    responses=schemas.MapLensSerializer,
)
@api_view(["GET"])
@authentication_classes([])
def genre_lens(request: Request, key: str) -> HttpResponse:
    """The movies of one genre."""
    wanted = parse(schemas.GenreQuery, request.query_params)["genre"].casefold()

    def build(chart: Chart) -> Answer:
        name = next((name for name in chart.atlas.genres if name.casefold() == wanted), "")
        return chart.remember(("genre", name), lambda: lenses.genre(chart, name))

    return _public(request, key, build)


@extend_schema(
    operation_id="map_tag_lens", parameters=[schemas.TagQuery], responses=schemas.MapLensSerializer
)
@api_view(["GET"])
def tag_lens(request: Request) -> Response:
    """The movies that have a tag at this moment."""
    with as_bad_request():
        name = clean_tag(parse(schemas.TagQuery, request.query_params)["tag"])
    chart = chart_of(require_atlas())
    return _keyed(chart, lenses.tag(chart, name))


@extend_schema(operation_id="map_personal", responses=schemas.MapPersonalSerializer)
@api_view(["GET"])
def personal(request: Request) -> Response:
    """Your own and your predicted stars, and the movies that only you see."""
    return _personal(request, personal_layer)


@extend_schema(
    operation_id="map_personal_lens",
    parameters=_one_of(list(PERSONAL_LENSES)),
    responses=schemas.MapLensSerializer,
)
@api_view(["GET"])
def personal_lens(request: Request, name: str) -> Response:
    """A lens of your ratings, or of your predicted stars."""
    if not (build := PERSONAL_LENSES.get(name)):
        raise NotFound("There is no such lens.")
    return _personal(request, build)


def _public(request: Request, key: str, build: Callable[[Chart], Answer]) -> HttpResponse:
    """An outdated key leads to the present one, which is how an open page learns of it."""
    atlas = require_atlas()
    if key != atlas.key:
        return redirect(request.get_full_path().replace(f"/maps/{key}/", f"/maps/{atlas.key}/", 1))
    chart = chart_of(atlas)
    response = _keyed(chart, build(chart))
    patch_cache_control(response, public=True, max_age=YEAR, immutable=True)
    return response


def _personal(request: Request, build: Callable[[Chart, Adviser], Answer]) -> Response:
    chart = chart_of(require_atlas())
    return _keyed(chart, build(chart, Adviser(chart.atlas, Viewer.of(request))))


def _keyed(chart: Chart, answer: Answer) -> Response:
    return Response({"key": chart.atlas.key, **answer})
