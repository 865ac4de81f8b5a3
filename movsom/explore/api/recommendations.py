from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from movsom.explore import recommending
from movsom.explore.adviser import Adviser
from movsom.explore.api import answers, requests
from movsom.explore.api.requests import parse
from movsom.explore.atlas import require_atlas
from movsom.explore.cards import Card
from movsom.explore.filters import FilterQuery, Filters
from movsom.explore.viewer import Viewer

RECOMMENDATIONS = answers.results_of(answers.RecommendationSerializer)
MOVIES = answers.results_of(answers.MovieSerializer)


def adviser_for(request: Request) -> Adviser:
    return Adviser(require_atlas(), Viewer.of(request))


def respond(cards: list[Card], kind: type[answers.Answer]) -> Response:
    return Response({"results": kind(cards, many=True).data})


@extend_schema(parameters=[requests.KindQuery, FilterQuery], responses=RECOMMENDATIONS)
@api_view(["GET"])
def for_you(request: Request) -> Response:
    """The best movies for you, less those that you have rated, seen or turned down."""
    query = parse(requests.KindQuery, request.query_params)
    adviser = adviser_for(request)
    filters = Filters.read(request.query_params, adviser.atlas)
    cards = recommending.for_you(adviser, filters, query["limit"], query.get("kind"))
    return respond(cards, answers.RecommendationSerializer)


@extend_schema(parameters=[requests.LimitQuery, FilterQuery], responses=RECOMMENDATIONS)
@api_view(["GET"])
def new_for_you(request: Request) -> Response:
    """Movies with few ratings or none, chosen by what is known about them."""
    limit = parse(requests.LimitQuery, request.query_params)["limit"]
    adviser = adviser_for(request)
    filters = Filters.read(request.query_params, adviser.atlas)
    cards = recommending.new_for_you(adviser, filters, limit)
    return respond(cards, answers.RecommendationSerializer)


@extend_schema(parameters=[requests.QuickPickQuery, FilterQuery], responses=RECOMMENDATIONS)
@api_view(["GET"])
def quick_pick(request: Request) -> Response:
    """Recommendations for one or several movies, with no account."""
    query = parse(requests.QuickPickQuery, request.query_params)
    adviser = adviser_for(request)
    filters = Filters.read(request.query_params, adviser.atlas)
    cards = recommending.quick_pick(adviser, query["movie"], filters, query["limit"])
    return respond(cards, answers.RecommendationSerializer)


@extend_schema(parameters=[requests.LimitQuery], responses=MOVIES)
@api_view(["GET"])
def starters(request: Request) -> Response:
    """Widely seen, telling movies from all over the map, for a newcomer to rate."""
    limit = parse(requests.LimitQuery, request.query_params)["limit"]
    return respond(recommending.starters(adviser_for(request), limit), answers.MovieSerializer)


@extend_schema(parameters=[requests.LimitQuery], responses=MOVIES)
@api_view(["GET"])
def awaiting_ratings(request: Request) -> Response:
    """The new movies queue: those that still need ratings."""
    limit = parse(requests.LimitQuery, request.query_params)["limit"]
    cards = recommending.awaiting_ratings(adviser_for(request), limit)
    return respond(cards, answers.MovieSerializer)


@extend_schema(responses=answers.MovieSerializer)
@api_view(["GET"])
def serendipity(request: Request) -> Response:
    """A random movie that is worth finding."""
    if card := recommending.serendipity(adviser_for(request)):
        return Response(answers.MovieSerializer(card).data)
    raise NotFound("There is no movie left to find.")


@extend_schema(responses=answers.MemberMapSerializer)
@api_view(["GET"])
def member_map(request: Request) -> Response:
    """The member map's U-matrix, and your own place on it from your fifth rating on."""
    adviser = adviser_for(request)
    umatrix = adviser.atlas.model.member_map.umatrix.astype(float).round(3)
    return Response({"umatrix": umatrix.tolist(), "place": adviser.place})
