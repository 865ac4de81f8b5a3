"""How many people gave each tag: a data set's raters, and the members who are not suspended."""

import json
from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, Q, QuerySet

from movsom.opinions.models import DatasetMovie, Tag
from movsom.precompiled import precompiled


def tag_counts() -> defaultdict[int, Counter[str]]:
    """By movie id."""
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for movie, tags in loaded_movies().values_list("movie", "tags"):
        counts[movie].update(tags)
    for movie, name, count in entered_tags().values_list("movie", "name").annotate(Count("pk")):
        counts[movie][name] += count
    return counts


def tags_of(movie_id: int, member_id: int | None) -> tuple[Counter[str], set[str]]:
    """One movie's counts, and the names that this member gave it."""
    counts: Counter[str] = Counter()
    for (tags,) in _loaded_for(movie_id):
        counts.update(json.loads(tags))
    entered = _entered_for(movie_id, member_id or 0)
    counts.update({name: count for name, count, _ in entered})
    return counts, {name for name, _, own in entered if own}


def loaded_movies() -> QuerySet[DatasetMovie]:
    return DatasetMovie.objects.filter(load__is_active=True)


def entered_tags() -> QuerySet[Tag]:
    return Tag.objects.filter(member__is_active=True)


@precompiled
def _loaded_for(movie_id: int) -> QuerySet[DatasetMovie, Any]:
    return loaded_movies().filter(movie=movie_id).values_list("tags")


@precompiled
def _entered_for(movie_id: int, member_id: int) -> QuerySet[Tag, Any]:
    names = entered_tags().filter(movie=movie_id).values_list("name")
    return names.annotate(count=Count("pk"), own=Count("pk", filter=Q(member=member_id)))
