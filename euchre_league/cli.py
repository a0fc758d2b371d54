"""The `euchre-league` command, which is also `manage.py`."""

import gc
import io
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

from euchre_league import __version__

#: The first sentence of each command's help. Loading the commands to ask them would import the whole site.
COMMANDS = {
    "serve": "Run the site, for this computer and phones on the same wifi",
    "audit": "Replay every game, check the stored results against it, and look for records that disagree",
    "backup": "Write everything to one file",
    "demo": "Load a made-up club with a season of simulated games",
    "export": "Export standings, players' statistics, games, hands or the ledger of money",
    "host": "Say which account is the site's host, or name another",
    "import_scores": "Import past scores from a CSV or xlsx file, all or nothing",
    "publish": "Write a club, or the scorer alone, as a plain website",
    "reset_password": "Print a one-time link with which an organizer chooses a new password",
    "restore": "Load a backup, into SQLite or PostgreSQL",
    "seat": "Print a seating chart for rotating partners, or for a fixed movement",
    "shortcut": "Put a shortcut on the desktop that starts the site",
    "undo_import": "Undo a club's latest import, with its corrections",
}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file gets a local code page, which can't hold every player's name.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    match sys.argv[1:]:
        case [] | ["-h" | "--help" | "help"]:
            print(_overview())
        case ["--version" | "version"]:
            print(__version__)
        case [name, *_]:
            _run(name)


def _run(name: str) -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "euchre_league.settings")
    # By default the garbage collector takes a third of a short command's time, and finds almost nothing.
    gc.set_threshold(50_000)
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as failure:
        sys.exit(str(failure))
    # What is loaded by now is permanent, so it needn't be scanned again, nor taken apart at exit.
    gc.freeze()
    if name != "help" and name not in get_commands():
        sys.exit(f"There is no command “{name}”; `euchre-league --help` lists them.")
    execute_from_command_line(sys.argv)


def _overview() -> str:
    """List only our own commands. Django's still run, but listing them would hide ours."""
    lines = [f"  {name:<15}{summary}" for name, summary in COMMANDS.items()]
    return "\n".join(["usage: euchre-league COMMAND [--help]", "", *lines])
