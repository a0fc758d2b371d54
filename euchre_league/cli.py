"""The `euchre-league` command, which is also `manage.py`."""

import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from euchre_league import __version__


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file gets a local code page, which can't hold every player's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "euchre_league.settings")
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as failure:
        sys.exit(str(failure))

    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
        case ["--version" | "version"]:
            print(__version__)
        case [name, *_] if name != "help" and name not in get_commands():
            sys.exit(f"There is no command “{name}”; `euchre-league --help` lists them.")
        case _:
            execute_from_command_line(sys.argv)


def _overview() -> str:
    """List only our own commands. Django's still run, but listing them would hide ours."""
    names = sorted((name for name, app in get_commands().items() if app == "games"), key=_serve_first)
    lines = [
        f"  {name:<15}{load_command_class('games', name).help.split('. ')[0].rstrip('.')}" for name in names
    ]
    return "\n".join(["usage: euchre-league COMMAND [--help]", "", *lines])


def _serve_first(name: str) -> tuple[bool, str]:
    return name != "serve", name
