import signal
import socket

import psutil
import pytest

from tests.processes.people import wait_for_version_after
from tests.running import Browser
from tests.services import wait_for

pytestmark = pytest.mark.one_stack


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_first_start_from_an_empty_home_to_ctrl_c(new_site, small_set):
    site = new_site()
    server = site.serve()
    assert (site.home / "secret_key").stat().st_mode & 0o777 == 0o600
    admin = site.first_admin(server)
    assert "No version is in use" in admin.get("/console/").text
    assert admin.get("/static/css/base.css").ok
    assert site.run("reset_link", admin.name).stdout.startswith(f"{site.url}/accounts/reset/")

    site.run("load", small_set)
    assert wait_for_version_after(0, admin) == 1
    wait_for(lambda: admin.get("/health/").ok, "health")

    admin.submit("/console/runs/start/")
    wait_for(lambda: "Step" in admin.get("/console/").text, "the run to start")
    family = server.family()
    server.handle.send_signal(signal.SIGINT)
    assert server.handle.wait() == 0
    wait_for(lambda: all(map(has_ended, family)), "every process to end", seconds=10)
    assert "Traceback" not in server.output

    assert "no admin" not in site.serve().output
    assert wait_for_version_after(1, admin) == 2


def test_a_dead_worker_is_replaced_and_nothing_outlives_a_killed_serve(new_site):
    site = new_site()
    server = site.serve()

    def workers():
        return [child for child in server.handle.children() if "worker" in child.cmdline()]

    [worker] = workers()
    worker.kill()
    server.wait_for_output("worker ended with status -9")
    wait_for(workers, "a new worker")

    family = server.family()
    server.handle.kill()
    wait_for(lambda: all(map(has_ended, family)), "every process to end", seconds=60)


def test_another_address_is_printed_and_accepted(new_site):
    site = new_site()
    try:
        socket.create_server(("127.0.0.2", 0)).close()
    except OSError:
        pytest.skip("needs a second loopback address")
    server = site.start("web", "--host", "127.0.0.2", "--port", site.port)
    visitor = Browser(server.wait_for_output(r"MOVSOM is at (http://127.0.0.2:\d+)/")[1])
    assert visitor.get("/accounts/sign-in/").status_code == 200
    assert visitor.get("/accounts/sign-in/", headers={"Host": "example.com"}).status_code == 400


def test_a_taken_port_is_named(new_site):
    site = new_site()
    with socket.create_server(("127.0.0.1", site.port), reuse_port=True):
        result = site.run("serve", "--port", site.port, check=False)
    assert result.returncode == 1
    assert f"Cannot listen on 127.0.0.1:{site.port}: Address already in use." in result.stderr


def test_behind_an_https_proxy_the_deployment_check_is_clean_and_forms_work(new_site):
    site = new_site(MOVSOM_SITE_URL="https://movies.example.com")
    assert "no issues (0 silenced)" in site.run("check", "--deploy").stdout
    site.serve("web")
    proxy = Browser(site.url)
    plain = proxy.get("/accounts/sign-in/", allow_redirects=False)
    assert plain.headers["Location"] == "https://movies.example.com/accounts/sign-in/"

    proxy.headers.update({"Host": "movies.example.com", "X-Forwarded-Proto": "https"})
    page = proxy.get("/accounts/sign-in/")
    assert "Secure" in page.headers["Set-Cookie"]
    assert page.headers["Strict-Transport-Security"].startswith("max-age=2592000")

    def post_from(origin):
        headers = {"Origin": origin, "Cookie": f"csrftoken={page.cookies['csrftoken']}"}
        return proxy.post("/accounts/sign-in/", headers=headers).status_code

    assert (post_from("https://movies.example.com"), post_from("https://example.org")) == (200, 403)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("MOVSOM_PULSE", "soon", "MOVSOM_PULSE must be a number from 0.1 up, not soon."),
        ("DATABASE_URL", "mysql://me:hush@127.0.0.1/db", "DATABASE_URL must start with postgresql"),
        ("DATABASE_URL", "postgresql://me:hush@127.0.0.1:{port}/db", "The database cannot be used"),
        ("MOVSOM_HOME", "{home}/file/home", "Not a directory"),
    ],
)
def test_a_bad_setting_gets_one_line(new_site, name, value, message):
    site = new_site()
    (site.home / "file").touch()
    setting = {name: value.format(port=site.port, home=site.home)}
    result = site.run("health", check=False, **setting)
    [line] = result.stderr.splitlines()
    assert (result.returncode, message in line, "hush" in line) == (1, True, False)
