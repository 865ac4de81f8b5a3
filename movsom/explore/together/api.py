from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.decorators import api_view, permission_classes
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response

from movsom.catalog.lookup import find_movie
from movsom.explore.api.answers import results_of
from movsom.explore.api.recommendations import adviser_for
from movsom.explore.api.requests import as_bad_request, parse
from movsom.explore.atlas import current_atlas
from movsom.explore.filters import FilterQuery, Filters
from movsom.explore.together import answers
from movsom.explore.together.answers import CircleNameSerializer, CircleSerializer
from movsom.explore.together.guests import guests_of
from movsom.explore.together.night import Night
from movsom.explore.together.overview import SHARED, overview_of
from movsom.explore.together.party import NightQuery, possible_guests, who_is_coming
from movsom.explore.together.people import mates_on
from movsom.explore.viewer import Viewer
from movsom.members.circles import services
from movsom.members.circles.models import Circle
from movsom.members.circles.services import find_circle


@extend_schema(
    methods=["GET"],
    operation_id="circles_list",
    responses=results_of(answers.CircleSummarySerializer),
)
@extend_schema(methods=["POST"], request=CircleNameSerializer, responses={201: CircleSerializer})
@api_view(["GET", "POST"])
@permission_classes([IsAuthenticated])
def circles(request: Request) -> Response:
    """List your circles, or start one."""
    member = Viewer.of(request).signed_in
    if request.method == "POST":
        with as_bad_request():
            started = services.start_circle(member, _name(request))
        return _respond(request, started, status.HTTP_201_CREATED)
    own = services.circles_of(member)
    return Response({"results": answers.CircleSummarySerializer(own, many=True).data})


@extend_schema(request=CircleNameSerializer, responses=CircleSerializer)
@api_view(["GET", "PUT"])
@permission_classes([IsAuthenticated])
def circle(request: Request, circle_id: int) -> Response:
    """A circle of yours, with its people's places. The keeper can rename it."""
    member = Viewer.of(request).signed_in
    found = find_circle(member, circle_id)
    if request.method == "PUT":
        with as_bad_request():
            services.rename_circle(member, found, _name(request))
    return _respond(request, found)


@extend_schema(methods=["POST"], request=None, responses=CircleSerializer)
@extend_schema(methods=["DELETE"], responses={204: None})
@api_view(["POST", "DELETE"])
@permission_classes([IsAuthenticated])
def link(request: Request, circle_id: int) -> Response:
    """Replace the invitation link, or revoke it. For the keeper."""
    member = Viewer.of(request).signed_in
    found = find_circle(member, circle_id)
    if request.method == "DELETE":
        services.revoke_link(member, found)
        return Response(status=status.HTTP_204_NO_CONTENT)
    services.renew_link(member, found)
    return _respond(request, found)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
@permission_classes([IsAuthenticated])
def leave(request: Request, circle_id: int) -> Response:
    """Leave a circle."""
    member = Viewer.of(request).signed_in
    services.leave_circle(member, find_circle(member, circle_id))
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(responses={204: None})
@api_view(["DELETE"])
@permission_classes([IsAuthenticated])
def remove(request: Request, circle_id: int, member_id: int) -> Response:
    """Remove someone else, which also replaces the link. For the keeper."""
    member = Viewer.of(request).signed_in
    services.remove_from_circle(member, find_circle(member, circle_id), member_id)
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(methods=["GET"], responses=answers.CircleInvitationSerializer)
@extend_schema(methods=["POST"], request=None, responses=CircleSerializer)
@api_view(["GET", "POST"])
@permission_classes([IsAuthenticated])
def invitation(request: Request, secret: str) -> Response:
    """Read what joining would share and with whom, or join."""
    if (found := services.find_invitation(secret)) is None:
        raise NotFound(services.SPENT_LINK)
    if request.method == "POST":
        with as_bad_request():
            services.join_circle(Viewer.of(request).signed_in, found)
        return _respond(request, found)
    names = [person.username for person in found.people()]
    return Response({"name": found.name, "people": names, "shared": SHARED})


@extend_schema(responses=results_of(answers.MateStarsSerializer))
@api_view(["GET"])
@permission_classes([IsAuthenticated])
def mates_stars(request: Request, movie_id: int) -> Response:
    """The stars that the people in your circles gave a movie."""
    mates = mates_on(Viewer.of(request).signed_in, find_movie(request.user, movie_id))
    rated = [mate for mate in mates if mate.stars]
    return Response({"results": answers.MateStarsSerializer(rated, many=True).data})


@extend_schema(
    parameters=[NightQuery, FilterQuery], responses=results_of(answers.NightPickSerializer)
)
@api_view(["GET"])
@permission_classes([IsAuthenticated])
def tonight(request: Request) -> Response:
    """Movies that nobody who is coming would dislike, with each one's stars."""
    adviser, query = adviser_for(request), parse(NightQuery, request.query_params)
    member, filters = adviser.viewer.signed_in, Filters.read(request.query_params, adviser.atlas)
    guests = guests_of(adviser.atlas, who_is_coming(member, possible_guests(member), query))
    night = Night(adviser, guests, filters, query["most_seen"], query["closest"])
    picks = night.picks(query["skip"] + query["limit"])
    return Response(
        {"results": answers.NightPickSerializer(picks[query["skip"] :], many=True).data}
    )


def _name(request: Request) -> str:
    return str(parse(CircleNameSerializer, request.data)["name"])


def _respond(request: Request, found: Circle, code: int = status.HTTP_200_OK) -> Response:
    return Response(CircleSerializer(overview_of(request, current_atlas(), found)).data, code)
