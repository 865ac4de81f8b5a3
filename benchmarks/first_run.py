"""Times `make run` in a fresh clone, until the site answers: the first time, and the second.

    python -m benchmarks.first_run SET

The floor of the first is `make install`, which is pip's work.
"""

import argparse
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from tabulate import tabulate

from tests.running import SQLITE, Site
from tests.services import wait_for

ROOT = Path(__file__).parents[1]


def run_seconds(site, clone, data):
    """Until it answers, and from Ctrl-C until it has ended."""
    start = time.perf_counter()
    command = ["make", "-C", clone, "run", f"DATA={data}", f"PORT={site.port}"]
    with subprocess.Popen(command, env=site.environment, stdout=2, start_new_session=True) as make:
        try:
            wait_for(lambda: site.is_healthy("model"), "the site", seconds=600)
            ready = time.perf_counter()
            wait_for(lambda: site.is_healthy("worker"), "the worker")
        finally:
            stopping = time.perf_counter()
            os.killpg(make.pid, signal.SIGINT)
    return ready - start, time.perf_counter() - stopping


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    data = parser.parse_args().set.absolute()
    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        start = time.perf_counter()
        subprocess.run(["make", "-C", clone, "install"], stdout=2, check=True)
        installing = time.perf_counter() - start
        usual = {"PYTHONPATH": "", "MOVSOM_WEB_PROCESSES": "", "MOVSOM_PULSE": ""}
        with Site(Path(folder, "home"), SQLITE, **usual) as site:
            (first, _), (second, stop) = (run_seconds(site, clone, data) for _ in range(2))
    seconds = {
        "Installing": installing,
        "The rest of the first `make run`": first,
        "The second": second,
        "Ctrl-C": stop,
    }
    print(tabulate([{name: f"{s:.1f} s" for name, s in seconds.items()}], "keys", "github"))


if __name__ == "__main__":
    main()
