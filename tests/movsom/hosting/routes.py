"""Every route of the site, and who may use it. A new route counts as one for members only.

If visitors may use it, add it to `FOR_VISITORS`. If it has a new kind of parameter, give that a
value in `furnish`: a row that belongs to `owner`, with `PRIVATE` in its text.
"""

import re

from django.contrib.admindocs.views import extract_views_from_urlpatterns, simplify_regex
from django.urls import get_resolver
from django.utils import timezone

from movsom.catalog.models import Movie
from movsom.explore.atlas import current_atlas
from movsom.members.circles.models import Circle, Seat
from movsom.members.models import ApiToken, Invitation
from movsom.opinions.importing.models import Import, Upload
from movsom.opinions.models import Mark, Rating, Tag
from movsom.opinions.services import mark_movie, rate_movie, tag_movie
from movsom.training.models import Run, Schedule

PRIVATE = "owners-own-words"

# These stay open on a members-only site.
DOORS = r"/health/.*|/accounts/(sign-in|sign-up|invitation|reset)/.*|/circles/join/.*"
FOR_VISITORS = "|".join(
    [
        DOORS,
        r"/|/(welcome|help|search|for-you|quickpick|new|serendipity|accounts/sign-out)/",
        r"/(start|umatrix|covers)/.*|/tags/options/|/movies/<[^/]+>/(sidebar/|rate/)?",
        r"/api/v1/(schema|docs|tags|quickpick|starters|new-movies|serendipity|member-map)/",
        r"/api/v1/(map|maps|recommendations)/.*|/api/v1/movies/(<[^/]+>/(prediction/)?)?",
    ]
)
FOR_ADMINS = r"/console/.*"


def all_routes():
    found = extract_views_from_urlpatterns(get_resolver().url_patterns)
    return sorted({simplify_regex(pattern).replace("\\", "") for _, pattern, *_ in found})


def is_one_of(group, route):
    return bool(re.fullmatch(group, route))


def furnish(owner):
    """Gives the owner one of everything, and returns a function from a route to its URL."""
    movies = list(Movie.objects.all()[:8])
    own_movie = Movie.objects.create(title=PRIVATE, is_listed=False)
    own_movie.added_by.add(owner)
    for movie in (*movies, own_movie):
        rate_movie(owner, movie, 4.5)
    tag_movie(owner, movies[0], "a tag")
    mark_movie(owner, own_movie, "watchlist")
    ApiToken.issue(member=owner, label=PRIVATE)
    Invitation.issue()
    circle = Circle.objects.create(name=PRIVATE)
    Seat.objects.create(circle=circle, member=owner)
    upload = Upload.objects.create(member=owner, name=PRIVATE, content=b"Title,Rating\nAlien,4\n")
    Schedule.change(worker_seen_at=timezone.now())
    atlas = current_atlas()
    values = {
        **dict.fromkeys(["movie_id", "old_id"], movies[0].pk),
        **dict.fromkeys(["level", "column", "row"], 0),
        **dict.fromkeys(["secret", "token", "uidb64"], "unknown"),
        "circle_id": circle.pk,
        "import_id": Import.objects.create(member=owner, name=PRIVATE).pk,
        "invitation_id": Invitation.objects.latest("pk").pk,
        "kept_id": movies[1].pk,
        "key": atlas.key,
        "kind": "watchlist",
        "member_id": owner.pk,
        "name": "decade",
        "number": atlas.version.number,
        "part": "database",
        "run_id": Run.objects.latest("pk").pk,
        "token_id": ApiToken.objects.latest("pk").pk,
        "upload_id": upload.pk,
        "version": atlas.version.name,
        "which": "movies",
    }

    def url(route):
        special = {"name": f"{'0' * 32}.webp"} if route.startswith("/covers/") else {}
        return re.sub(r"<(?:\w+:)?(\w+)>", lambda found: str((values | special)[found[1]]), route)

    return url


def belongings(owner):
    kinds = (Rating, Tag, Mark, ApiToken, Upload, Import, Seat)
    rows = [list(kind.objects.filter(member=owner).order_by("pk").values()) for kind in kinds]
    return [*rows, list(Circle.objects.filter(seats__member=owner).values())]
