import secrets
from typing import Any, Self
from urllib.parse import urlencode

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from movsom.precompiled import precompiled
from movsom.singleton import Singleton

UNREVISED = "0"


class MovieQuerySet(models.QuerySet["Movie"]):
    def listed(self) -> Self:
        """The movies that everyone sees."""
        return self.filter(is_listed=True)

    def waiting(self) -> Self:
        """Members' additions on which no admin has decided."""
        return self.filter(is_listed=False).exclude(edited_fields__icontains="is_listed")

    def visible_to(self, user: AbstractBaseUser | AnonymousUser) -> Self:
        if not user.is_authenticated:
            return self.listed()
        own = Movie.added_by.through.objects.filter(member=user.pk).values("movie")
        return self.filter(Q(is_listed=True) | Q(pk__in=own))


class Movie(models.Model):
    """A movie under our own permanent id. Whoever changes any calls `catalogue_changed`."""

    title = models.CharField(max_length=300, help_text="As people say it: The Matrix")
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    other_titles = models.JSONField(default=list, blank=True)
    genres = models.JSONField(default=list, blank=True)
    directors = models.JSONField(default=list, blank=True)
    runtime = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Minutes")
    synopsis = models.TextField(blank=True)
    synopsis_url = models.URLField(max_length=1000, blank=True)
    cover = models.CharField(max_length=64, blank=True, help_text="The thumbnail's file name")
    edited_fields = models.JSONField(
        default=list, blank=True, help_text="What an admin set, which nothing else overwrites"
    )
    is_listed = models.BooleanField(
        default=True, help_text="If not, only the members who added it see it"
    )
    added_by = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="added_movies")

    objects = MovieQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.title} ({self.year})" if self.year else self.title

    def get_absolute_url(self) -> str:
        return reverse("movie", args=[self.pk])

    @property
    def cover_url(self) -> str | None:
        return cover_url(self.cover)

    @property
    def imdb_url(self) -> str:
        """The movie's page at IMDb, or a search for it when we have no id."""
        for (imdb,) in _imdb_ids(self.pk):
            return f"https://www.imdb.com/title/tt{imdb:07}/"
        return "https://www.imdb.com/find/?" + urlencode({"q": str(self), "s": "tt"})


def cover_url(name: str) -> str | None:
    return f"/covers/{name}" if name else None


class Source(models.TextChoices):
    IMDB = "imdb"
    TMDB = "tmdb"
    MOVIELENS = "movielens"
    ML_100K = "ml-100k"


class OutsideId(models.Model):
    """Another catalogue's number for a movie. IMDb's is without its `tt`."""

    source = models.CharField(max_length=16, choices=Source)
    value = models.PositiveBigIntegerField()
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="outside_ids")

    class Meta:
        constraints = [models.UniqueConstraint("source", "value", name="one_movie_an_outside_id")]

    def __str__(self) -> str:
        return f"{self.source} {self.value}"


class Redirect(models.Model):
    """Where the id of a merged movie leads."""

    old_id = models.BigIntegerField(primary_key=True)
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="redirects")

    def __str__(self) -> str:
        return f"{self.old_id} to {self.movie_id}"


class DisplacedRating(models.Model):
    """The older rating of a member who rated two movies that were merged. Only exports show it."""

    member = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="displaced_ratings"
    )
    movie = models.ForeignKey(Movie, models.CASCADE, related_name="displaced_ratings")
    stars = models.FloatField()
    rated_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"once {self.stars:g} stars for {self.movie}"


class WantedCover(models.Model):
    """Where a cover is to come from, or came from: an address, or a file that is announced."""

    class Origin(models.TextChoices):
        FILE = "file"
        ADDRESS = "address"
        WIKIPEDIA = "wikipedia"

    movie = models.OneToOneField(
        Movie, models.CASCADE, primary_key=True, related_name="wanted_cover"
    )
    origin = models.CharField(max_length=10, choices=Origin)
    source = models.CharField(max_length=2000)
    due_at = models.DateTimeField(default=timezone.now, null=True, help_text="None once it ended")
    attempts = models.PositiveSmallIntegerField(default=0)
    problem = models.CharField(max_length=300, blank=True)

    def __str__(self) -> str:
        return self.source


class Revision(Singleton):
    """Names the catalogue's present state, so that caches can tell when they are stale."""

    name = models.CharField(max_length=16, default=UNREVISED)

    def __str__(self) -> str:
        return self.name


def current_revision() -> str:
    return next((name for (name,) in _revision_names()), UNREVISED)


def lock_catalogue() -> str:
    """Others who add or merge movies wait for this transaction's end. Returns the revision."""
    return Revision.objects.select_for_update().get_or_create(pk=1)[0].name


def catalogue_changed() -> None:
    # Random rather than counted, so that a restored backup cannot repeat a name.
    Revision.change(name=secrets.token_hex(6))


@precompiled
def _revision_names() -> models.QuerySet[Revision, Any]:
    return Revision.objects.values_list("name")


@precompiled
def _imdb_ids(movie_id: int) -> models.QuerySet[OutsideId, Any]:
    ids = OutsideId.objects.filter(movie=movie_id, source=Source.IMDB)
    return ids.order_by("pk").values_list("value")
