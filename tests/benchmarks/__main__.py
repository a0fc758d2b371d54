"""Measure the real server against its speed targets, and print a Markdown table. See docs/performance.md."""

import argparse
import os
import platform
import re
import signal
import sys
import time
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path

from tests.benchmarks import report
from tests.benchmarks.sites import Sites, join, say, sites_on

#: Each is a function of the module beside it. Those import models, so they are loaded once there is a site.
ROWS = {
    **dict.fromkeys(("hand", "poll", "standings", "season", "visit"), "pages"),
    "start": "starts",
    "hall": "hall",
    **dict.fromkeys(("export", "import"), "files"),
    **dict.fromkeys(("during_imports", "during_downloads", "during_leavers", "during_race"), "long_work"),
    **dict.fromkeys(("import_limit", "refusal"), "limits"),
}
#: These take the place of the rows above, with `--clubs`.
MANY_CLUBS_ROWS = dict.fromkeys(("neighbors", "nights", "most_phones", "two_servers"), "neighbors")


@dataclass
class Run:
    sites: Sites
    hands: int
    samples: int
    hall_seconds: int
    profile: int
    clubs: int
    phones: int

    @cached_property
    def site(self):
        return self.sites.with_clubs(self.clubs) if self.clubs else self.sites.with_history(self.hands)

    @cached_property
    def tenth(self):
        return self.sites.with_history(self.hands // 10)

    @cached_property
    def server(self):
        return self.site.serve()

    def scaled(self, size, least=1):
        """A size that shrinks with `--hands`."""
        return max(least, size * min(self.hands, 500_000) // 500_000)

    def stop_server(self):
        self.site.close()
        vars(self).pop("server", None)


def arguments():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    add = parser.add_argument
    add("--database", choices=["sqlite", "postgresql"], default="sqlite")
    add(
        "--only",
        nargs="+",
        metavar="ROW",
        help=f"{', '.join(ROWS)}; with --clubs: {', '.join(MANY_CLUBS_ROWS)}",
    )
    add(
        "--clubs", type=int, default=0, metavar="N", help="measure a site of many clubs, such as 200, instead"
    )
    add("--phones", type=int, default=400, metavar="N", help="at those clubs' nights (default: 400)")
    add("--keep", type=lambda text: Path(text).resolve(), metavar="FOLDER", help="keep the built data here")
    add("--hall-seconds", type=int, default=300, metavar="N", help="default: 300")
    add("--samples", type=int, default=100, metavar="N", help="timed requests in a row (default: 100)")
    add("--hands", type=int, default=500_000, metavar="N", help="in the large club (default: 500000)")
    add("--profile", type=int, default=0, metavar="LINES", help="print each page's profile to standard error")
    asked = parser.parse_args()
    asked.rows = MANY_CLUBS_ROWS if asked.clubs else ROWS
    for name in asked.only or ():
        if name not in asked.rows:
            parser.error(f"{name} is not one of {', '.join(asked.rows)}. The others depend on --clubs.")
    return asked


def machine():
    from django.db import connection

    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    version = ".".join(map(str, connection.get_database_version()))
    return (
        f"{connection.display_name} {version}, Python {platform.python_version()}, "
        f"{len(os.sched_getaffinity(0))} cores of {processor[1] if processor else platform.machine()}."
    )


def main():
    asked, began, missed = arguments(), time.monotonic(), 0
    if sys.platform != "linux":
        sys.exit("The benchmark reads memory from /proc, so it needs Linux.")
    # So that the servers are stopped too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with sites_on(asked.database, asked.keep) as sites:
        run = Run(
            sites, asked.hands, asked.samples, asked.hall_seconds, asked.profile, asked.clubs, asked.phones
        )
        join(run.site)
        print(f"{machine()}\n\n{report.HEADING}", flush=True)
        for name in asked.only or asked.rows:
            say(f"{time.monotonic() - began:.0f} s: {name}")
            for row in getattr(import_module(f"tests.benchmarks.{asked.rows[name]}"), f"{name}_rows")(run):
                print(row, flush=True)
                missed += bool(row.missed)
    say(f"{time.monotonic() - began:.0f} s in all. Rows that miss a target: {missed}.")
    return bool(missed)


sys.exit(main())
