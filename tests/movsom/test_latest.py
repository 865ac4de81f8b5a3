import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from movsom import latest
from movsom.latest import Latest


def test_the_old_key_answers_while_the_new_one_is_built_once():
    kept, started, finish, builds = Latest(), threading.Event(), threading.Event(), []

    def build():
        builds.append("new")
        started.set()
        finish.wait(30)
        return "new"

    kept.get(1, lambda: "old")
    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(kept.get, 2, build) for _ in range(3)]
        started.wait(30)
        assert kept.get(1, lambda: "old again") == "old"
        assert not any(future.done() for future in waiting)
        finish.set()
    assert ([future.result() for future in waiting], builds) == (["new"] * 3, ["new"])


def test_a_key_that_nobody_asks_for_is_let_go(monkeypatch):
    kept = Latest()
    for key in (1, 2, 3):
        kept.get(key, lambda: "first")
    assert [kept.get(key, lambda: "second") for key in (3, 2, 1)] == ["first", "first", "second"]
    monkeypatch.setattr(latest, "LINGER_SECONDS", 1e-9)
    assert [kept.get(key, lambda: "third") for key in (1, 2)] == ["second", "third"]


def test_a_failed_build_is_tried_again():
    kept = Latest()
    with pytest.raises(ZeroDivisionError):
        kept.get(1, lambda: 1 / 0)
    assert kept.get(1, lambda: "built") == "built"
