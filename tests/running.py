"""A real site for tests: its own home and database, and real `movsom` processes."""

import os
import re
import secrets
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import requests
import sqlalchemy

from tests.services import free_port, wait_for

PASSWORD = "a long test password"
STACK = (
    os.environ.get("MOVSOM_TEST_DATABASE_URL", ""),
    os.environ.get("MOVSOM_TEST_REDIS_URL", ""),
)
SQLITE = ("", "")


class Site:
    """Use it in a `with` block, which ends its processes and drops its database.

    `stack` is the URLs of a PostgreSQL and a Redis server; by default those that the suite runs
    on. Further keywords are environment variables.
    """

    def __init__(self, home, stack=STACK, **environment):
        self.home = Path(home)
        self.home.mkdir(parents=True, exist_ok=True)
        self.stack = stack
        self.name = f"site_{secrets.token_hex(6)}"
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.processes = []
        server, redis_url = stack
        self.environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "movsom.settings",
            "DATABASE_URL": server and re.sub(r"/\w+(?=\?|$)", f"/{self.name}", server),
            "REDIS_URL": redis_url,
            "MOVSOM_HOME": str(self.home),
            **dict.fromkeys(["MOVSOM_WIKIDATA_URL", "MOVSOM_WIKIPEDIA_URL"], f"{self.url}/none/"),
            "MOVSOM_QUEUE": self.name,
            "MOVSOM_RATE_LIMIT_FACTOR": "1000",
            "MOVSOM_WEB_PROCESSES": "1",
            "MOVSOM_PULSE": "1",
            "PYTHONPATH": str(Path(__file__).parents[1]),
            **dict.fromkeys(["MOVSOM_STORAGE", "MOVSOM_SITE_URL", "MOVSOM_EMAIL_URL"], ""),
            **{name: str(value) for name, value in environment.items()},
        }

    def __enter__(self):
        if self.stack[0]:
            execute(self.stack[0], f"CREATE DATABASE {self.name}")
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            # pytest shows this when a test fails.
            print(process.output, file=sys.stderr)
        if self.stack[0]:
            execute(self.stack[0], f"DROP DATABASE {self.name} WITH (FORCE)")

    def run(self, *command, check=True, **environment):
        """Runs a `movsom` command to its end, and returns it with `.stdout` and `.stderr`."""
        result = subprocess.run(
            movsom(*command), env=self.environment | environment, capture_output=True, text=True
        )
        assert not (check and result.returncode), result.stderr
        return result

    def start(self, *command, launcher=(), module="movsom", **environment):
        command = [*launcher, *movsom(*command, module=module)]
        log = self.home.with_name(f"{self.name}-{len(self.processes)}.log")
        self.processes.append(Process(command, self.environment | environment, log))
        return self.processes[-1]

    def serve(self, command="serve", **environment):
        """Starts `serve` or `web`, and waits until it answers."""
        process = self.start(command, "--port", self.port, **environment)
        process.wait_for_output("MOVSOM is at")
        wait_for(lambda: self.is_healthy("database"), "the web server")
        return process

    def is_healthy(self, part):
        with suppress(requests.ConnectionError):
            return Browser(self.url).get(f"/health/{part}/").ok
        return False

    def sql(self, statement, **values):
        """Returns the rows, if any. Values are named in the statement as `:name`."""
        url = self.environment["DATABASE_URL"] or f"sqlite:///{self.home}/movsom.sqlite3"
        return execute(url, statement, **values)

    def load_and_train(self, data):
        """The site will not retrain until it is asked to."""
        self.run("load", data)
        self.run("train")
        self.sql("UPDATE training_schedule SET threshold = 0")

    def new_member(self, page=None, *, admin=False):
        """A signed-in `Browser` with `.name` and `.password`. Also signs in a Playwright page."""
        member = self._sign_up("/accounts/sign-up/")
        if admin:
            promote = "UPDATE members_member SET is_staff = TRUE WHERE username = :name"
            self.sql(promote, name=member.name)
        if page:
            cookies = [{"name": c.name, "value": c.value, "url": self.url} for c in member.cookies]
            page.context.add_cookies(cookies)
        return member

    def new_admin(self, page=None):
        return self.new_member(page, admin=True)

    def first_admin(self, server):
        """Follows the link that the server printed."""
        return self._sign_up(server.wait_for_output(r"/accounts/invitation/\w+/")[0])

    def _sign_up(self, path):
        member = Browser(self.url)
        member.name, member.password = f"member-{secrets.token_hex(3)}", PASSWORD
        fields = {"username": member.name, "password1": PASSWORD, "password2": PASSWORD}
        assert member.submit(path, **fields).status_code == 302
        return member


class Browser(requests.Session):
    """An HTTP client that takes paths, keeps cookies and sends the CSRF token."""

    def __init__(self, url):
        super().__init__()
        self.url = url
        self.trust_env = False

    def request(self, method, path, **options):
        headers = {"X-CSRFToken": self.cookies.get("csrftoken"), **options.pop("headers", {})}
        return super().request(method, self.url + path, headers=headers, timeout=120, **options)

    def submit(self, path, **fields):
        """Posts a form, and does not follow the redirect."""
        if "csrftoken" not in self.cookies:
            self.get("/accounts/sign-in/")
        return self.post(path, data=fields, allow_redirects=False)

    def movie_id(self, title):
        return self.get("/api/v1/movies/", params={"q": title}).json()["results"][0]["id"]

    def rate(self, movie_id, stars):
        return self.put(f"/api/v1/movies/{movie_id}/rating/", json={"stars": stars})


class Process:
    def __init__(self, command, environment, log):
        self.log = log
        with log.open("wb") as output:
            self.handle = psutil.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )

    @property
    def output(self):
        return self.log.read_text()

    def wait_for_output(self, pattern):
        def found():
            has_ended = self.handle.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not has_ended, self.output
            return match

        return wait_for(found, f"the output {pattern}")

    def family(self):
        with suppress(psutil.NoSuchProcess):
            return [self.handle, *self.handle.children(recursive=True)]
        return []

    def kill(self):
        """kill -9, of this process and all that it started."""
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.handle.wait()


def movsom(*command, module="movsom"):
    return [sys.executable, "-m", module, *map(str, command)]


def execute(url, statement, **values):
    url = re.sub(r"^postgres(ql)?:", "postgresql+psycopg2:", url)
    engine = sqlalchemy.create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        poolclass=sqlalchemy.NullPool,
        connect_args={"timeout": 60} if url.startswith("sqlite") else {},
    )
    with engine.connect() as connection:
        result = connection.execute(sqlalchemy.text(statement), values)
        return [tuple(row) for row in result] if result.returns_rows else None
