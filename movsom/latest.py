"""What a process works out once for each published version or revision of the catalogue."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Generic, TypeVar

Value = TypeVar("Value")

KEYS_KEPT = 2
LINGER_SECONDS = 30


@dataclass
class _Slot(Generic[Value]):
    lock: Lock = field(default_factory=Lock)
    built: list[Value] = field(default_factory=list)
    asked_at: float = 0


class Latest(Generic[Value]):
    """Threads that want a new key wait for a single build.

    The key before it lingers, so that requests go on with one version while the next is prepared.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._slots: dict[Hashable, _Slot[Value]] = {}
        self.last_built: Value | None = None

    def get(self, key: Hashable, build: Callable[[], Value]) -> Value:
        slot = self._slot(key)
        with slot.lock:
            if not slot.built:
                self.last_built = build()
                slot.built.append(self.last_built)
        return slot.built[0]

    def _slot(self, key: Hashable) -> _Slot[Value]:
        with self._lock:
            slot = self._slots[key] = self._slots.pop(key, _Slot())
            slot.asked_at = time.monotonic()
            self._slots = {
                key: kept
                for key, kept in list(self._slots.items())[-KEYS_KEPT:]
                if slot.asked_at - kept.asked_at < LINGER_SECONDS
            }
            return slot
