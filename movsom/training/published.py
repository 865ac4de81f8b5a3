"""The version in use, as requests see it."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from movsom.precompiled import precompiled
from movsom.training import files
from movsom.training.models import ModelVersion
from recommender.model import Model
from recommender.storage import StorageError

RETRY_SECONDS = 10

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Published:
    """`name` is random and unique, for cache keys. `number` is the `ModelVersion`'s."""

    name: str
    number: int
    model: Model


class Shelf:
    """Holds one process's memory-mapped model.

    A large model takes seconds to copy, verify and `prepare`. Where a `keeper` thread sees to that,
    other threads wake it with `wanted`, and meanwhile go on with the version that they had.
    """

    def __init__(self) -> None:
        self.keeper: threading.Thread | None = None
        self.wanted = threading.Event()
        self.prepare: Callable[[Published], None] = lambda version: None
        self._held: Published | None = None
        self._verified_change = 0
        self._opening = threading.Lock()
        self._retry_at: dict[str, float] = {}

    def newest_good(self) -> Published | None:
        standing = _standing()
        if standing and (version := self._holding(standing[0])):
            return version
        is_kept = self.keeper not in (None, threading.current_thread())
        if is_kept and (earlier := next(filter(None, map(self._holding, standing)), None)):
            if not self._failed_lately(standing[0][1]):
                self.wanted.set()
            return earlier
        return next(filter(None, (self._holding(key) or self._open(key) for key in standing)), None)

    def notice_damage(self) -> None:
        """Has the files verified again if anything has written to them."""
        held = self._held
        if held and files.last_change(held.name) > self._verified_change:
            self._held = None

    def _holding(self, key: tuple[int, str]) -> Published | None:
        held = self._held
        return held if held and (held.number, held.name) == key else None

    def _failed_lately(self, name: str) -> bool:
        return time.monotonic() < self._retry_at.get(name, 0)

    def _open(self, key: tuple[int, str]) -> Published | None:
        number, name = key
        with self._opening:
            rows = ModelVersion.objects.published().filter(name=name)
            if self._holding(key) or self._failed_lately(name) or not (row := rows.first()):
                return self._holding(key)
            try:
                version = Published(name, number, files.open_model(name, row.checksums))
            except StorageError as error:
                logger.error("Version %d is set aside: %s.", number, error)
                rows.update(state=ModelVersion.State.DAMAGED, problem=f"{error}.")
                return None
            except OSError as error:
                logger.error("Version %d cannot be copied to this machine: %s.", number, error)
                self._retry_at[name] = time.monotonic() + RETRY_SECONDS
                return None
            self._verified_change = files.last_change(name)
            try:
                self.prepare(version)
            finally:
                self._held = version
            return version


@precompiled
def _standing() -> QuerySet[ModelVersion, Any]:
    return ModelVersion.objects.published().values_list("pk", "name")


shelf = Shelf()


def published() -> Published | None:
    """Call it once a request, and use that version from start to end."""
    return shelf.newest_good()
