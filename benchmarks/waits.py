"""Times every page, and each longer job that a member or a host waits for.

    python -m benchmarks.waits SET [--sqlite]

SET is a MovieLens folder. The member is an admin who imports 3,000 ratings. The floors are an empty
signed-in view for pages, and `movsom --help` for commands.
"""

import csv
import io
import json
import re
import time
from statistics import median

from tabulate import tabulate

from benchmarks import sites
from tests.running import Site

RATINGS = 3000
SLOWEST_SHOWN = 5
UNIT = "/api/v1/me/"
LIST_URLS = """
import json
from movsom.members.models import Member
from tests.movsom.hosting.routes import all_routes, furnish
url = furnish(Member.objects.get(username={name!r}))
print(json.dumps({{route: url(route) for route in all_routes()}}))
"""
# What these routes need in order to do any work.
QUERIES = {
    "/api/v1/map/lenses/tag/": ["?tag={tag}"],
    "/api/v1/map/me/lenses/<slug:name>/": ["../mine/", "../for-me/"],
    "/api/v1/maps/<slug:key>/lenses/genre/": ["?genre=Drama"],
    "/api/v1/movies/": ["?q=the", "?q=mispeled+wrods"],
    "/api/v1/quickpick/": ["?movie={movie}"],
    "/api/v1/tags/": ["?q=a"],
    "/console/catalogue/": ["", "?search=the", "?page=200"],
    "/for-you/": ["", "?genre=Drama&tag={tag}&dial=1", "?kind=serendipitous"],
    "/me/ratings/": ["", "?sort=title&page=30", "?q=the"],
    "/movies/add/": ["?title=The+Lost+Night"],
    "/quickpick/": ["?movie={movie}"],
    "/search/": ["?q=the"],
}


def history_of(movies):
    """One row in ten is five years off, and so goes through every way of matching in vain."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["Name", "Year", "Rating", "Date"])
    for number, movie in enumerate(movies):
        year = (movie.year or 2000) + 5 * (number % 10 == 0)
        writer.writerow([movie.title, year, 1 + number % 5, f"{2000 + number % 20}-01-01"])
    return text.getvalue()


class Stopwatch:
    """Keeps the seconds of a member's jobs and of the host's commands, by name."""

    def __init__(self, site):
        self.site, self.seconds = site, {}

    def request(self, name, expected, send, *arguments, **options):
        """Redirects are followed, and count."""
        start = time.perf_counter()
        response = send(*arguments, **options)
        self.seconds[name] = time.perf_counter() - start
        if not response.ok or expected.encode() not in response.content:
            raise SystemExit(f"{name}: {response.url} did not say “{expected}”.")
        return response

    def command(self, *command, site=None):
        self.seconds[f"`movsom {command[0]}`"] = sites.timed_command(site or self.site, *command)[0]


def page_seconds(member, urls, movie):
    """Each page's first time, and the median of three more."""
    tag = member.get("/api/v1/tags/", params={"q": "s"}).json()["results"][-1]["name"]
    seconds = {}
    for route, url in urls.items():
        for query in QUERIES.get(route, [""]):
            path = url + query.format(movie=movie.id, tag=tag)
            times = []
            for _ in range(4):
                start = time.perf_counter()
                status = member.get(path, allow_redirects=False).status_code
                times.append(time.perf_counter() - start)
            if status == 500:
                raise SystemExit(f"{path} failed.")
            if status < 400:
                seconds[re.sub(r"<(\w+:)?(\w+)>", r"{\2}", route) + query] = (
                    times[0],
                    median(times[1:]),
                )
    return seconds


def print_pages(seconds):
    slowest = sorted(seconds, key=lambda page: -max(seconds[page]))[:SLOWEST_SHOWN]
    rows = {f"`{page}`": seconds[page] for page in [UNIT, *slowest]}
    rows[f"The median of {len(seconds)}"] = map(median, zip(*seconds.values(), strict=True))
    table = [[name, *(f"{1000 * s:.0f} ms" for s in pair)] for name, pair in rows.items()]
    print(tabulate(table, ["Page", "First", "Later"], "github"), end="\n\n", flush=True)


def time_the_site(site, watch, movies):
    """Without a worker, so that the trainings that these changes ask for take no core away."""
    server = site.serve("web")
    # The only admin could not delete their account.
    site.new_admin()
    member = site.new_admin()
    sites.wait_until_quiet(server)
    file = {"file": ("ratings.csv", history_of(movies[:RATINGS]))}
    preview = watch.request("Import: preview", "Check before", member.post, "/import/", files=file)
    path = preview.url.removeprefix(site.url)
    watch.request("Import: apply", "Undo", member.post, path, {"import": "1"})
    watch.request("Export", "letterboxd.csv", member.get, "/export/")

    edit = f"/console/catalogue/movies/{movies[-1].id}/"
    for name, expected, path, fields in [
        ("Add a movie", "Added", "/movies/add/", {"title": "Zyx Qoph", "year": 2020}),
        ("Edit a movie", "Saved", edit, {"title": "Vorp", "runtime": 99, "is_listed": "on"}),
        ("Merge two movies", "Merged", f"{edit}merge/{movies[-2].id}/", {}),
    ]:
        watch.request(name, expected, member.post, path, fields)
        sites.wait_until_quiet(server)

    listing = site.run("shell", "-v", 0, "-c", LIST_URLS.format(name=member.name))
    print_pages(page_seconds(member, json.loads(listing.stdout), movies[0]))
    password = {"password": member.password}
    watch.request("Delete the account", "deleted", member.post, "/accounts/delete/", password)
    other = site.new_member()
    sites.stop(server)
    return other.name


def time_the_commands(site, watch, movies, name, data):
    history, catalogue, backup = map(site.home.with_name, ["history.csv", "new.csv", "backup.zip"])
    history.write_text(history_of(movies[:RATINGS]))
    watch.command("--help")
    watch.command("api_token", name)
    watch.command("export_map")
    watch.command("import_ratings", history, "--member", name)
    catalogue.write_text("title,year\nQuux Vorp,2021\n")
    watch.command("import_catalogue", catalogue)
    watch.command("evaluate", "--data", data, "--test-share", 0.2)
    watch.command("backup", backup)
    with Site(site.home.with_name("restored"), site.stack) as empty:
        watch.command("restore", backup, site=empty)


def report(site, data):
    """Takes a site that is trained on the set in `data`."""
    watch, movies = Stopwatch(site), sites.best_known_movies(site)
    time_the_commands(site, watch, movies, time_the_site(site, watch, movies), data)
    rows = [(name, f"{seconds:.2f} s") for name, seconds in watch.seconds.items()]
    print(tabulate(rows, ["Job", "Time"], "github"), end="\n\n", flush=True)


if __name__ == "__main__":
    sites.run_on_a_trained_site(report, __doc__)
