"""What members enter. A load never touches it."""

from django.db import models
from django.utils import timezone

from movsom.catalog.models import Movie
from movsom.members.models import Member

STARS = [halves / 2 for halves in range(1, 11)]
STARS_RULE = "Stars run from 0.5 to 5, in halves."


class Rating(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="ratings", db_index=False)
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="ratings")
    stars = models.FloatField()
    rated_at = models.DateTimeField(
        default=timezone.now, null=True, help_text="Unknown for some imported ratings"
    )
    saved_at = models.DateTimeField(
        auto_now=True, db_index=True, help_text="When it was last written here"
    )

    class Meta:
        constraints = [
            models.UniqueConstraint("member", "movie", name="one_rating_a_movie"),
            models.CheckConstraint(condition=models.Q(stars__in=STARS), name="half_stars"),
        ]

    def __str__(self) -> str:
        return f"{self.stars:g} stars for {self.movie}"


class Tag(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="tags", db_index=False)
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="tags")
    name = models.CharField(max_length=60, db_index=True)
    tagged_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("member", "movie", "name", name="one_tag_a_name")]

    def __str__(self) -> str:
        return self.name


class Mark(models.Model):
    """A movie on one of a member's lists."""

    class Kind(models.TextChoices):
        WATCHLIST = "watchlist"
        SEEN = "seen"
        UNWANTED = "unwanted", "Not interested"

    member = models.ForeignKey(Member, models.CASCADE, related_name="marks", db_index=False)
    movie = models.ForeignKey(Movie, models.PROTECT, related_name="marks")
    kind = models.CharField(max_length=10, choices=Kind)
    marked_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("member", "movie", "kind", name="one_mark_a_kind")]

    def __str__(self) -> str:
        return f"{self.kind}: {self.movie}"
