"""Reading a row's cells as numbers, names and dates. Bad cells are collected, and reported together."""

import datetime
import re
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from games.rules import Rules, UnplayableRules, limits
from games.sheets.headers import Header
from games.sheets.names import name_key, tidy
from games.sheets.records import BadFile, Defaults, ParsedFile, Place, Problem, SeatRecord
from games.sheets.rules_text import read_rules

MOST_PROBLEMS = 200
_WHOLE = re.compile(r"([-+]?[0-9]{1,9})(?:[.,]0{0,2})?")
_NUMBERED = re.compile(r"^(?:round|rd|r|table|t|game|g|#)[ .#]*", re.IGNORECASE)
_BYE = re.compile(r"\(?bye\)?[ _-]?\d*", re.IGNORECASE)
_FLAGS = {"": False, "false": False, "no": False, "0": False, "true": True, "yes": True, "1": True}


def is_bye(name: str) -> bool:
    return _BYE.fullmatch(name) is not None


def quoted(text: str) -> str:
    return f"“{tidy(text[:40])}{'…' * (len(text) > 40)}”"


def clockwise(sides: list[list[Any]]) -> list[Any]:
    """Partners sit opposite each other, so the sides take turns round the table."""
    return [one for turn in zip(*sides, strict=True) for one in turn]


def seated(sides: list[list[Any]]) -> list[SeatRecord]:
    return [SeatRecord(number, player) for number, player in enumerate(clockwise(sides))]


@dataclass
class FileContext:
    """What all the rows of one file share."""

    header: Header
    defaults: Defaults
    dates: dict[str, datetime.date]
    parsed: ParsedFile
    problems: list[Problem] = field(default_factory=list)

    def report(self, *problems: Problem) -> None:
        self.problems += problems
        if len(self.problems) >= MOST_PROBLEMS:
            raise BadFile(*self.problems, "Reading stopped here, after so many problems.")


class FileRow:
    def __init__(self, context: FileContext, line: int, cells: list[str]) -> None:
        self.context, self.line, self.cells = context, line, cells
        self.indexes = context.header.indexes
        self.failed = False

    def problem(self, role: object, message: str) -> Problem:
        return Problem(message, (self.line,), self.context.header.label(role))

    def fail(self, role: object, message: str) -> None:
        self.failed = True
        self.context.report(self.problem(role, message))

    def warn(self, role: object, message: str) -> None:
        self.context.parsed.warnings.append(self.problem(role, message))

    def text(self, role: object) -> str:
        index = self.indexes.get(role)
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    def name(self, role: object, most: int = limits.NAME_LENGTH) -> str:
        return self.as_name(role, self.text(role), most)

    def as_name(self, role: object, text: str, most: int = limits.NAME_LENGTH) -> str:
        if len(text) > 10 * most or len(tidy(text)) > most:
            self.fail(role, f"{quoted(text)} is too long: the limit is {most} letters.")
        return tidy(text[: 10 * most])

    def whole(self, role: object, low: int = -limits.SCORE, high: int = limits.SCORE) -> int | None:
        text = self.text(role)
        if not text:
            return None
        found = _WHOLE.fullmatch(text) or _WHOLE.fullmatch(
            _NUMBERED.sub("", name_key(text[:40]).replace("−", "-"))
        )
        if not found:
            self.fail(role, f"{quoted(text)} is not a whole number.")
        elif not low <= int(found[1]) <= high:
            self.fail(role, f"{found[1]} is out of range: it must be from {low} to {high}.")
        else:
            return int(found[1])
        return None

    def flag(self, role: object) -> bool:
        text = self.text(role).lower()
        if text not in _FLAGS:
            self.fail(role, f"{quoted(text)} must be true or false.")
        return _FLAGS.get(text, False)

    def id(self, role: object) -> UUID | None:
        try:
            return UUID(text) if (text := self.text(role)) else None
        except ValueError:
            self.fail(
                role, f"{quoted(text)} is not an id from an export. Empty the cell, or put the id back."
            )
            return None

    def date(self, role: str) -> datetime.date | None:
        text = self.text(role)
        if text and text not in self.context.dates:
            self.fail(role, f"{quoted(text)} is not a whole date. Write it as 2026-12-31 or 31 Dec 2026.")
        return self.context.dates.get(text)

    def rules(self) -> Rules | None:
        try:
            return read_rules(text) if (text := self.text("rules")) else None
        except UnplayableRules as error:
            self.fail("rules", tidy(str(error)[:300]))
            return None

    def when_and_where(self) -> dict[str, Any]:
        """The fields of a `FileRecord`. The defaults fill in what the row leaves out."""
        given = self.context.defaults.place
        date, season, event = self.date("date"), self.name("season"), self.name("event")
        if event.isdigit():
            # A 3 under "Week" is the event "Week 3".
            title = self.context.header.titles[self.indexes["event"]]
            event = f"{title.capitalize()[:20]} {event[:20]}"
        season = season or given.season
        if event:
            place = Place(season, event, self.date("event_date") or date or given.date, self.id("event_id"))
        elif given.name:
            place = given._replace(season=season)
        else:
            place = Place(season, "", date or given.date)
        return {
            "lines": (self.line,),
            "place": place,
            "date": date or given.date,
            "round": self.whole("round", 1, 999),
        }
