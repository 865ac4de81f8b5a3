import subprocess
from importlib.metadata import version

from django.core.management import get_commands

from tests.running import movsom


def printed(*command):
    return subprocess.run(movsom(*command), capture_output=True, text=True, check=True).stdout


def test_the_help_lists_all_our_commands_and_no_others():
    listed = {line.split()[0] for line in printed("--help").splitlines() if line.startswith("  ")}
    assert listed == {name for name, app in get_commands().items() if app.startswith("movsom.")}
    assert "migrate" in printed("help", "--commands").split()


def test_the_version_is_our_own():
    assert printed("--version") == version("movsom") + "\n"
