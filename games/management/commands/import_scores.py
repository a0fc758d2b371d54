import datetime
import sys
from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from games.features.clubs.services.clubs import create_club
from games.features.common.services.locks import lock_clubs
from games.features.common.services.names import checked_name
from games.features.files.services.importing.additions import ImportPlan
from games.features.files.services.importing.people import teams_by_name
from games.features.files.services.importing.plan import plan_import
from games.features.files.services.importing.save import STEP, outcome, save_import
from games.management.base import SiteCommand
from games.management.naming import all_named, one_named
from games.models import Actor, Club
from games.rules import PRESETS, Rules, UnplayableRules, limits
from games.rules.english import counted, long_date
from games.sheets.dates import AmbiguousDate, readings
from games.sheets.reading import read_scores
from games.sheets.records import BadFile, Defaults, ParsedFile, Place
from games.sheets.rules_text import read_rules

_LONG_FILE = 1_000_000


class Command(SiteCommand):
    help = "Import past scores from a CSV or xlsx file, all or nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument(
            "--club", metavar="NAME", required=True, help="made if there is none of this name"
        )
        parser.add_argument("--season", metavar="NAME", default="", help="for rows that name no season")
        parser.add_argument("--event", metavar="NAME", default="", help="for rows that name no event")
        parser.add_argument("--date", help="for rows that have no date, as 2026-12-31 (default: today)")
        parser.add_argument(
            "--rules", metavar="PRESET", help=f"{', '.join(PRESETS)} (default: the event's or the club's)"
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and save nothing")

    def handle(self, *, file: Path, club: str, dry_run: bool, **given: Any) -> None:
        name = checked_name(club, "A club")
        season, event = (given[key].strip() and checked_name(given[key], key) for key in ("season", "event"))
        place = Place(season, event, _date(given["date"]))
        known = _club(name)
        defaults = Defaults(
            rules=_rules(given["rules"], known, place), place=place, teams=teams_by_name(known)
        )
        with Path(file).open("rb") as source:
            content = source.read(limits.UPLOAD_BYTES + 1)
        if _LONG_FILE < len(content) <= limits.UPLOAD_BYTES:
            self._progress("Checking the file…")
        try:
            parsed = self._read(content, defaults)
            with transaction.atomic():
                if known is None:
                    lock_clubs()
                    known = _club(name) or create_club(actor=Actor(), name=name)
                plan = plan_import(known, parsed) if dry_run else self._save(known, parsed)
                transaction.set_rollback(dry_run)
        except BadFile as error:
            raise CommandError(self._refusal(error)) from error

        for warning in plan.warnings:
            self.stdout.write(f"Warning: {warning}")
        for change in plan.changed:
            self.stdout.write(f"Not changed: {change.problem}")
        self.stdout.write(outcome(plan, "Would import" if dry_run else "Imported"))
        if plan.changed:
            self.stdout.write("Correct those games on the site. If they are other games, give their --date.")
        if dry_run:
            self.stdout.write("This was a dry run, so nothing was saved.")

    def _read(self, content: bytes, defaults: Defaults) -> ParsedFile:
        try:
            return read_scores(content, defaults)
        except AmbiguousDate as question:
            if not (sys.stdin and sys.stdin.isatty() and self.stdout.isatty()):
                raise
            answer = input(f"{question} Type 1 for the first, or 2 for the second: ").strip()
            if answer not in ("1", "2"):
                raise
            return read_scores(content, replace(defaults, day_first=answer == "1"))

    def _save(self, club: Club, parsed: ParsedFile) -> ImportPlan:
        for plan in save_import(club=club, actor=Actor(), parsed=parsed):
            if plan.saved >= STEP:
                self._progress(f"{plan.saved:,} of {len(plan.games):,} games…")
        return plan

    def _progress(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def _refusal(self, error: BadFile) -> str:
        """Lists the problems if there are several, and gives the one line to end on."""
        several = len(error.problems) > 1
        for problem in error.problems * several:
            self.stdout.write(str(problem))
        count = f" ({counted(len(error.problems), 'problem')})" if several else ""
        text = f"Nothing was imported{count}. {error}"
        if isinstance(error, AmbiguousDate):
            text += f" Say which with --date {error.readings[0]} or --date {error.readings[1]}."
        elif error.suggestion:
            rules = f'"{error.suggestion}"' if " " in error.suggestion else error.suggestion
            text += f" The file fits other rules: try --rules {rules}."
        return text


def _club(name: str) -> Club | None:
    clubs = all_named(Club.objects.all(), name)
    return one_named(clubs, name, "club") if clubs else None


def _date(given: object) -> datetime.date | None:
    if not given:
        return None
    dates = sorted(set(readings(str(given)).values()))
    if not dates:
        raise CommandError(f"--date “{given}” is not a whole date; write it as 2026-12-31.")
    if len(dates) > 1:
        either = " or ".join(map(long_date, dates))
        raise CommandError(f"--date {given} could be {either}; write it as {dates[0]} or {dates[1]}.")
    return dates[0]


def _rules(given: str | None, club: Club | None, place: Place) -> Rules:
    if given:
        try:
            return read_rules(given)
        except UnplayableRules as error:
            raise CommandError(error) from error
    if club is None:
        return Rules()
    events = all_named(club.events.order_by("date", "pk"), place.name)
    return events[-1].stages.latest("number").rules if events else club.rules
