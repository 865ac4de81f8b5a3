"""For the queries that most requests make. Writing their SQL takes longer than running it."""

from collections.abc import Callable
from functools import cache
from inspect import signature
from typing import Any

from django.db import connection
from django.db.models import QuerySet

FIRST_STAND_IN = 2_000_000_001


def precompiled(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """Writes the SQL of a `values_list` once. `build` takes ids, and must not branch on them.

    The rows are the driver's own tuples, in which JSON is still text.
    """
    stand_ins = range(FIRST_STAND_IN, FIRST_STAND_IN + len(signature(build).parameters))
    compiled = cache(lambda: build(*stand_ins).query.sql_with_params())

    def rows(*ids: int) -> list[Any]:
        sql, parameters = compiled()
        given = dict(zip(stand_ins, ids, strict=True))
        with connection.cursor() as cursor:
            cursor.execute(sql, [given.get(parameter, parameter) for parameter in parameters])
            return list(cursor.fetchall())

    return rows
