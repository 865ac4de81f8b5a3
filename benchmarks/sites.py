"""A real site to time, and what its benchmarks share."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.running import SQLITE, Site, movsom
from tests.services import Redis, postgresql, wait_for

WEB_PROCESSES = 2
QUIET_SHARE = 0.15
# A process of its own, since Linux counts a parent's peak memory as its child's too.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


class Movie(NamedTuple):
    id: int
    title: str
    year: int | None


@contextmanager
def new_site(sqlite=False):
    with tempfile.TemporaryDirectory() as folder, postgresql() as database, Redis() as broker:
        stack = SQLITE if sqlite else (database, broker.url)
        settings = {"MOVSOM_PULSE": 5, "MOVSOM_WEB_PROCESSES": WEB_PROCESSES}
        with Site(Path(folder, "home"), stack, **settings) as site:
            yield site


def run_on_a_trained_site(report, description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("set", type=Path)
    parser.add_argument("--sqlite", action="store_true", help="instead of PostgreSQL and Redis")
    arguments = parser.parse_args()
    with new_site(arguments.sqlite) as site:
        site.load_and_train(arguments.set)
        report(site, arguments.set)


def best_known_movies(site):
    rows = site.sql(
        "SELECT m.id, m.title, m.year FROM catalog_movie m"
        " JOIN opinions_datasetmovie d ON d.movie_id = m.id"
        " JOIN (SELECT movie_number, count(*) AS n FROM opinions_datasetrating"
        "       WHERE rater <= 5000 GROUP BY movie_number) r ON r.movie_number = d.number"
        " ORDER BY r.n DESC, m.id"
    )
    return [Movie(*row) for row in rows]


def timed_command(site, *command):
    """Seconds and peak gigabytes of one `movsom` command, from its start to its exit."""
    launcher = [sys.executable, "-c", STOPWATCH, *movsom(*command)]
    printed = subprocess.check_output(launcher, env=site.environment)
    seconds, kilobytes = map(float, printed.split())
    return seconds, kilobytes / 2**20


def wait_until_quiet(server):
    """Until its processes have done what they do in the background."""

    def is_quiet():
        family = server.family()
        before = sum(process.cpu_times().user for process in family)
        time.sleep(1.5)
        return sum(process.cpu_times().user for process in family) - before < QUIET_SHARE

    wait_for(is_quiet, "the site to come to rest")


def stop(server):
    server.handle.terminate()
    server.handle.wait()
