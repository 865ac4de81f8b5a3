import os
import socket
import threading
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand
from django.db import connection
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from movsom.hosting.processes import addresses
from movsom.hosting.processes.broker import prepare_broker
from movsom.hosting.processes.supervisor import end_with_supervisor
from movsom.members.links import note_address

THREADS = 4
# glibc would give a request's arrays back to the kernel, and fault them in again for the next.
KEEP_FREED_MEMORY = {
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}


class Command(BaseCommand):
    help = "Runs the web server alone, for a site whose worker and beat run elsewhere."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        addresses.add_address_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        end_with_supervisor()
        port = options["port"]
        address = addresses.free_address(options["host"], port)
        hosts = addresses.reachable_hosts(address)
        addresses.allow_hosts([options["host"], *hosts])
        note_address(f"http://{hosts[0]}:{port}")
        prepare_broker()
        greeting = addresses.greeting(address, port)
        connection.close()
        threading.Thread(target=self.greet, args=[hosts[0], port, greeting], daemon=True).start()
        os.environ.update(KEEP_FREED_MEMORY | os.environ)
        Granian(
            "movsom.wsgi:application",
            address,
            port,
            interface=Interfaces.WSGI,
            workers=settings.MOVSOM_WEB_PROCESSES,
            blocking_threads=THREADS,
            blocking_threads_idle_timeout=600,
            websockets=False,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        ).serve()

    def greet(self, host: str, port: int, greeting: str) -> None:
        """Waits for the port to open, so that the printed link works at the first click."""
        while True:
            with suppress(OSError), socket.create_connection((host.strip("[]"), port)):
                break
            time.sleep(0.1)
        self.stdout.write(greeting)
        self.stdout.flush()
