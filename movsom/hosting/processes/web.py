"""What each web process does beside answering requests."""

import gc
import logging
import multiprocessing
import os
import sys
import threading
import time
from importlib import import_module

from django.conf import settings
from django.db import close_old_connections, connection
from threadpoolctl import threadpool_limits

from movsom.explore.warming import prepare_version, warm_up
from movsom.training.published import shelf
from movsom.training.versions import GRACE_PULSES, prune_local_copies

LOOK_SECONDS = 0.2
OBJECTS_BETWEEN_COLLECTIONS = 20_000
# Python's own 5 ms would be lost at every query and array operation while the keeper works.
SWITCH_SECONDS = 0.0002

logger = logging.getLogger(__name__)


def prepare_web_process() -> None:
    """Does the slow first steps now, so that no request has to."""
    import_module(settings.ROOT_URLCONF)
    # Requests run side by side already, and BLAS's idle threads would spin against them.
    threadpool_limits(1)
    sys.setswitchinterval(SWITCH_SECONDS)
    shelf.prepare = prepare_version
    follower = Follower()
    follower.catch_up()
    # Going through all that has been built would hold up some request for a tenth of a second.
    gc.collect()
    gc.freeze()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    connection.close()
    shelf.keeper = threading.Thread(target=follower.follow, daemon=True)
    shelf.keeper.start()
    if server := multiprocessing.parent_process():
        threading.Thread(target=_end_with, args=[server], daemon=True).start()


class Follower:
    """Prepares each new version and each change of the catalogue before a request asks."""

    def __init__(self) -> None:
        self._pruned_at = time.monotonic()
        self._last_failure = ""

    def follow(self) -> None:
        while True:
            shelf.wanted.wait(LOOK_SECONDS)
            shelf.wanted.clear()
            self.catch_up()

    def catch_up(self) -> None:
        try:
            shelf.notice_damage()
            warm_up()
            if time.monotonic() > self._pruned_at + GRACE_PULSES * settings.MOVSOM_PULSE:
                self._pruned_at = time.monotonic()
                prune_local_copies()
        except Exception as error:
            if str(error) != self._last_failure:
                logger.exception("Cannot prepare the model.")
            self._last_failure = str(error)
        finally:
            close_old_connections()


def _end_with(server: multiprocessing.process.BaseProcess) -> None:
    """Left alone after its server is killed, this process would keep the port."""
    server.join()
    os._exit(1)
