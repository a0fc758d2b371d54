"""How long the command takes to start."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.report import Row
from tests.processes.programs import Site

TRIES = 5


def _seconds(work):
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def _seconds_to_serve(site):
    try:
        return _seconds(site.serve)
    finally:
        site.close()


def start_rows(run):
    """Each try is a new site on SQLite, as on a laptop."""
    firsts, laters, helps, imports = [], [], [], []
    for _ in range(TRIES):
        with tempfile.TemporaryDirectory(prefix="euchre-benchmark-") as folder:
            site = Site(Path(folder) / "site")
            firsts.append(_seconds_to_serve(site))
            laters.append(_seconds_to_serve(site))
            helps.append(_seconds(lambda site=site: site.run("--help")))
        imports.append(_seconds(lambda: subprocess.check_call([sys.executable, "-c", "import django.test"])))
    yield Row("The first start of `serve`, against a later one").ratio(median(firsts), median(laters), 2.5)
    yield Row("`--help`, against importing `django.test`").ratio(median(helps), median(imports), 3)
