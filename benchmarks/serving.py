"""Times what members ask for, through the real server, beside an empty signed-in API view.

    python -m benchmarks.serving SET [--sqlite]

SET is a MovieLens folder. The calls take turns, so that a busy moment slows all alike.
"""

import gzip
import json
import random
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.parse import quote

import numpy as np
from tabulate import tabulate

from benchmarks import sites
from tests.services import wait_for

RATING_COUNTS = (20, 3000)
ROUNDS = 200
UNIT = "Empty signed-in view"
LOAD_SECONDS = 10
SETTLING_SECONDS = 5
CLIENTS = 8
MIX = {"Search": 30, "Map section": 30, "Sidebar": 25, "Saving a rating": 10, "For you, page": 5}
RETITLE = [
    "UPDATE catalog_movie SET title = 'Retitled' WHERE id = 1",
    "UPDATE catalog_revision SET name = 'retitled'",
]


class Client:
    """A signed-in member on one kept connection. `requests` would add a millisecond to the unit."""

    def __init__(self, site, movies, rating_count, seed):
        member = site.new_member()
        self.movies, self.random = movies, random.Random(seed)
        self.connection = HTTPConnection("127.0.0.1", site.port, timeout=120)
        self.headers = {
            "Cookie": "; ".join(f"{cookie.name}={cookie.value}" for cookie in member.cookies),
            "X-CSRFToken": member.cookies["csrftoken"],
            "Content-Type": "application/json",
            "Accept-Encoding": "gzip",
        }
        self.rated = self.random.sample(movies[: max(200, 2 * rating_count)], rating_count)
        for movie in self.rated:
            self.rate(movie)
        self.key = json.loads(self.call("/api/v1/map/"))["key"]

    def call(self, path, method="GET", body=None):
        start = time.perf_counter()
        self.connection.request(method, path, body, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        if response.status == 302:
            # The map has a new key.
            self.key = response.getheader("Location").split("/")[4]
            content = self.call(response.getheader("Location"))
        self.seconds = time.perf_counter() - start
        if response.status >= 400:
            raise SystemExit(f"{path} answered {response.status}.")
        return gzip.decompress(content) if response.getheader("Content-Encoding") else content

    def rate(self, movie):
        stars = self.random.choice([1.5, 2.5, 3, 3.5, 3.5, 4, 4, 4.5, 5])
        self.call(f"/api/v1/movies/{movie.id}/rating/", "PUT", json.dumps({"stars": stars}))

    def calls(self):
        """One of each, about a movie that is more often well known than not."""
        movie, title, _ = self.movies[int(len(self.movies) ** self.random.random()) - 1]
        typed = title[: self.random.randint(2, 14)]
        tile = f"0/{self.random.randrange(5)}/{self.random.randrange(5)}"
        paths = {
            UNIT: "/api/v1/me/",
            "Search": f"/api/v1/movies/?q={quote(typed)}&limit=8",
            "Map section": f"/api/v1/maps/{self.key}/tiles/{tile}/",
            "Sidebar": f"/movies/{movie}/sidebar/",
            "Prediction, API": f"/api/v1/movies/{movie}/prediction/",
            "For you, page": "/for-you/",
            "For you, API": "/api/v1/recommendations/",
            '"For me" lens': "/api/v1/map/me/lenses/for-me/",
            "Movie night": "/tonight/",
        }
        calls = {name: (lambda path=path: self.call(path)) for name, path in paths.items()}
        return calls | {"Saving a rating": lambda: self.rate(self.random.choice(self.rated))}


def latencies(client):
    """Each call's 95th percentile, in milliseconds."""
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for name, call in client.calls().items():
            call()
            times[name].append(client.seconds)
    return {name: 1000 * np.percentile(seconds, 95) for name, seconds in times.items()}


def requests_a_second(clients, until=lambda: False):
    ended = threading.Event()

    def work(client):
        count = 0
        while not ended.is_set():
            client.calls()[client.random.choices(list(MIX), MIX.values())[0]]()
            count += 1
        return count

    with ThreadPoolExecutor(len(clients)) as pool:
        start, counts = time.perf_counter(), pool.map(work, clients)
        while time.perf_counter() < start + LOAD_SECONDS and not until():
            time.sleep(1)
        ended.set()
        return sum(counts) / (time.perf_counter() - start)


def slowest_answer(clients, change):
    """The longest that anyone waits, in milliseconds, in the seconds after `change`."""
    change()
    deadline, seconds = time.perf_counter() + SETTLING_SECONDS, []
    while time.perf_counter() < deadline:
        for client in clients:
            calls = client.calls()
            for name in MIX:
                calls[name]()
                seconds.append(client.seconds)
    return f"{1000 * max(seconds):.0f} ms"


def report_stalls(site, server, clients):
    """Needs two published versions, and leaves the site stopped."""
    newest = "UPDATE training_modelversion SET state = :state WHERE id = :id"
    ((version,),) = site.sql("SELECT max(id) FROM training_modelversion")
    sites.stop(server)
    site.sql(newest, state="refused", id=version)
    start = time.perf_counter()
    server = site.serve()
    print(f"A start takes {time.perf_counter() - start:.1f} s.\n")
    for client in clients:
        client.connection.close()
    changes = {
        "A start": lambda: None,
        "No change": lambda: None,
        "A publish": lambda: site.sql(newest, state="published", id=version),
        "A change of the catalogue": lambda: [site.sql(statement) for statement in RETITLE],
    }
    rows = [(name, slowest_answer(clients, change)) for name, change in changes.items()]
    print(tabulate(rows, ["After", "Slowest answer"], "github"), end="\n\n")
    sites.stop(server)


def report_memory(site, server):
    """Linux counts a page that several processes map once among them, in their PSS."""
    models = str(site.home / "models")
    web = [one for one in server.family() if "multiprocessing-fork" in " ".join(one.cmdline())]
    maps = [part for process in web for part in process.memory_maps() if models in part.path]
    resident, counted = (sum(getattr(part, size) for part in maps) / 1e6 for size in ("rss", "pss"))
    own = max(process.memory_full_info().uss for process in web) / 1e6
    print(
        f"{len(web)} web processes have {resident:.0f} MB of the model mapped, which takes"
        f" {counted:.0f} MB of memory. Each has up to {own:.0f} MB of its own.\n"
    )


def report(site):
    """Takes a site that is loaded and trained."""
    movies, server = sites.best_known_movies(site), site.serve()
    columns = [latencies(Client(site, movies, count, seed=count)) for count in RATING_COUNTS]
    rows = [
        [name, *(f"{ms[name]:.1f} ms, {ms[name] / ms[UNIT]:.1f} units" for ms in columns)]
        for name in columns[0]
    ]
    headings = ["p95", *(f"{count:,} ratings" for count in RATING_COUNTS)]
    print(tabulate(rows, headings, "github"), end="\n\n", flush=True)

    clients = [Client(site, movies, 100, seed) for seed in range(CLIENTS)]
    idle = requests_a_second(clients)
    report_memory(site, server)
    site.new_admin().submit("/console/runs/start/")
    running = "SELECT 1 FROM training_run WHERE state = 'running'"
    wait_for(lambda: site.sql(running), "the run")
    busy = requests_a_second(clients, until=lambda: not site.sql(running))
    print(f"Requests a second: {idle:.0f} idle, {busy:.0f} while retraining\n", flush=True)
    wait_for(lambda: not site.sql(running), "the run's end", seconds=1800)
    report_stalls(site, server, clients)


if __name__ == "__main__":
    sites.run_on_a_trained_site(lambda site, data: report(site), __doc__)
