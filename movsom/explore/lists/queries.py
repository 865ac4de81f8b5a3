"""The query parameters of the lists, for pages and the API alike."""

from rest_framework import serializers

from movsom.explore.api.requests import StarsField, TextQuery
from movsom.explore.lists.entries import MARK_SORTS, PAGE_SIZE, RATING_SORTS


class PageQuery(TextQuery):
    page = serializers.IntegerField(min_value=1, default=1, help_text="Past the end, the last")
    limit = serializers.IntegerField(min_value=1, max_value=500, default=PAGE_SIZE)


class RatingsQuery(PageQuery):
    sort = serializers.ChoiceField(RATING_SORTS, required=False, allow_blank=True)
    stars = StarsField(required=False, help_text="Only ratings of these stars")


class MarksQuery(PageQuery):
    sort = serializers.ChoiceField(
        MARK_SORTS,
        required=False,
        allow_blank=True,
        help_text="By default predicted for the watchlist, and newest for the others",
    )
