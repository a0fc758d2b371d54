"""Files at the limit on rows, and just past it."""

import subprocess
import sys
import time
from contextlib import suppress

import xlsxwriter

from games.rules import limits
from tests.benchmarks import data, scenes
from tests.benchmarks.browser import WrongAnswer
from tests.benchmarks.report import Row
from tests.benchmarks.sites import megabytes
from tests.processes.programs import ROOT


def import_limit_rows(run):
    site, path = run.sites.empty("imported"), run.sites.folder / "scores.csv"
    scenes.write_games(path, count := run.scaled(limits.ROWS_PER_FILE) - 1)
    command = [sys.executable, ROOT / "manage.py", "import_scores", path, "--club", "Imported"]
    began, peak = time.monotonic(), 0
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL) as process:
        while process.returncode is None:
            peak = max(peak, megabytes(process.pid, "VmHWM"))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    seconds = time.monotonic() - began
    if site.query("SELECT COUNT(*) FROM games_game") != [str(count)]:
        raise WrongAnswer("The import did not store every game.")
    row = Row(f"Import {count:,} games and a header by the command")
    yield row.check(f"peak {peak:.0f} MB", "500 MB", peak < 500).note(f"{seconds:.0f} s")


def refusal_rows(run):
    site, path = run.sites.empty("imported"), run.sites.folder / "scores.xlsx"
    with xlsxwriter.Workbook(path, {"constant_memory": True}) as workbook:
        sheet, count = workbook.add_worksheet(), limits.ROWS_PER_FILE + 1
        sheet.write_row(0, 0, ["date", "player", "points"])
        for number in range(1, count + 1):
            sheet.write_row(number, 0, [str(data.LAST_NIGHT), scenes.NAMES[number % 200], number % 60])
    began = time.monotonic()
    answer = site.run("import_scores", path, "--club", "Imported", succeeds=False)
    seconds = time.monotonic() - began
    if "too many rows" not in answer.stderr:
        raise WrongAnswer(answer.stderr)
    row = Row(f"Refuse a workbook of {count:,} rows by the command")
    yield row.check(f"{seconds:.1f} s", "5 s", seconds <= 5)
