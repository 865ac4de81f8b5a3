"""What the API reads."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import serializers
from rest_framework.exceptions import ParseError

from movsom.opinions.models.members import STARS, STARS_RULE
from movsom.opinions.services import MAX_TAG_LENGTH
from recommender.evidence.surroundings import KINDS

MAX_NAMED_MOVIES = 20


def parse(kind: type[serializers.Serializer[Any]], data: Any) -> Mapping[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    values: Mapping[str, Any] = serializer.validated_data
    return values


@contextmanager
def as_bad_request() -> Iterator[None]:
    """Turns a service's refusal into a 400 with its message."""
    try:
        yield
    except ValidationError as error:
        raise ParseError(error.messages[0]) from error


class LimitQuery(serializers.Serializer[Any]):
    limit = serializers.IntegerField(min_value=1, max_value=100, default=20)


class TextQuery(serializers.Serializer[Any]):
    q = serializers.CharField(max_length=200, allow_blank=True, default="")


class SearchQuery(TextQuery, LimitQuery):
    pass


class KindQuery(LimitQuery):
    kind = serializers.ChoiceField(KINDS, required=False, allow_blank=True)


class QuickPickQuery(LimitQuery):
    movie = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=2**31),
        min_length=1,
        max_length=MAX_NAMED_MOVIES,
        help_text="The id of a movie to start from. Repeat it for several.",
    )


class PredictionQuery(serializers.Serializer[Any]):
    influences = serializers.ChoiceField(["strongest", "all"], default="strongest")


class StarsField(serializers.FloatField):
    def __init__(self, **options: Any) -> None:
        super().__init__(min_value=STARS[0], max_value=STARS[-1], **options)

    def to_internal_value(self, data: Any) -> float:
        if data is True or (stars := super().to_internal_value(data)) not in STARS:
            raise serializers.ValidationError(STARS_RULE)
        return stars


class RatingSerializer(serializers.Serializer[Any]):
    stars = StarsField(help_text="In halves")


class NewTagSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(max_length=MAX_TAG_LENGTH)
