"""The `movsom` command."""

import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from movsom.faults import DISK_FULL, describe_fault
from movsom.usage import usage

WITHOUT_DATABASE = {
    *("evaluate", "predict", "recommend", "thesis"),
    *("check", "makemigrations", "spectacular"),
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "movsom.settings")
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(usage())
        return
    if arguments in (["--version"], ["version"]):
        print(version("movsom"))
        return
    try:
        django.setup()
        if needs_database(arguments):
            from movsom.database import prepare_database

            prepare_database()
        execute_from_command_line(["movsom", *arguments])
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Exiting normally would flush and fail again.
        os._exit(141)
    except (ImproperlyConfigured, OperationalError, OSError) as error:
        if "--traceback" in arguments:
            raise
        sys.exit(explain(error))


def explain(error: Exception) -> str:
    if describe_fault(error) == DISK_FULL:
        return DISK_FULL
    if isinstance(error, OperationalError):
        return f"The database cannot be used: {str(error).splitlines()[0]}"
    return str(error)


def needs_database(arguments: list[str]) -> bool:
    if {"-h", "--help"} & set(arguments):
        return False
    return arguments[0] in get_commands().keys() - WITHOUT_DATABASE
