"""Times `movsom load` beside a bare bulk insert.

    python -m benchmarks.load --data DIR [--share 0.1]

The set is synthetic, and is written to DIR unless it is there. Each row runs on a new database:
SQLite, and a private PostgreSQL server.
"""

import argparse
import csv
import sqlite3
import sys
import tempfile
import time
from contextlib import closing, redirect_stdout
from pathlib import Path

import psycopg2
from tabulate import tabulate

from benchmarks.sites import timed_command
from benchmarks.synthetic import synthetic_set
from tests.running import SQLITE, Site
from tests.services import postgresql

BARE_TABLE = """CREATE TABLE bare (
    load_number integer DEFAULT 1, rater integer, movie integer, stars real, time bigint,
    PRIMARY KEY (load_number, rater, movie)
)"""


def bare_seconds(site, ratings):
    """The ratings alone, unchecked, in one transaction, into a table with the same index."""
    site.sql(BARE_TABLE)
    target = "bare (rater, movie, stars, time)"
    url = site.environment["DATABASE_URL"]
    database = psycopg2.connect(url) if url else sqlite3.connect(site.home / "movsom.sqlite3")
    start = time.perf_counter()
    with closing(database), database, ratings.open() as file:
        next(file)
        if url:
            database.cursor().copy_expert(f"COPY {target} FROM STDIN (FORMAT csv)", file, 1 << 20)
        else:
            database.executemany(f"INSERT INTO {target} VALUES (?, ?, ?, ?)", csv.reader(file))
    return time.perf_counter() - start


def measure(name, stack, folder):
    with tempfile.TemporaryDirectory() as home, Site(Path(home) / "site", stack) as site:
        site.run("migrate")
        seconds, gigabytes = timed_command(site, "load", folder)
        bare = bare_seconds(site, folder / "ratings.csv")
    return {
        "Database": name,
        "Load": f"{seconds:.1f} s",
        "Bare insert": f"{bare:.1f} s",
        "Ratio": f"{seconds / bare:.2f}",
        "Peak memory": f"{1024 * gigabytes:.0f} MB",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--share", type=float, default=0.1, help="1 is the size of ml-32m")
    options = parser.parse_args()
    folder = synthetic_set(options.data, options.share)
    with postgresql() as url, redirect_stdout(sys.stderr):
        rows = [measure("PostgreSQL", (url, ""), folder), measure("SQLite", SQLITE, folder)]
    print(tabulate(rows, "keys", "github", disable_numparse=True))


if __name__ == "__main__":
    main()
