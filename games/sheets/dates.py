"""Dates as people write them. Where day and month could be either way round, nothing is guessed."""

import datetime
import re
from collections.abc import Iterable
from contextlib import suppress

from dateutil import parser

from games.rules import limits
from games.rules.english import long_date
from games.sheets.records import BadFile, Problem

_TIME = re.compile(r"(?:T|,? )\d{1,2}:\d\d.*")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?")
_SERIAL = re.compile(r"([2-6]\d{4})(?:[.,]\d+)?")
_EXCEL_DAY_ZERO = datetime.date(1899, 12, 30)


class AmbiguousDate(BadFile):
    """No date in the file says which number is the day. `readings` has the day first, then the month."""

    def __init__(self, problem: Problem, readings: tuple[datetime.date, datetime.date]) -> None:
        super().__init__(problem)
        self.readings = readings


def readings(text: str) -> dict[bool, datetime.date]:
    """The date that the text means if the day comes first (True) and if the month does (False)."""
    text = _WEEKDAY.sub("", _TIME.sub("", " ".join(text[:60].split())))
    found = {}
    for day_first in (True, False):
        with suppress(ValueError, OverflowError, ArithmeticError):
            if limits.FIRST_YEAR <= (date := _read(text, day_first)).year <= limits.LAST_YEAR:
                found[day_first] = date
    return found


def _read(text: str, day_first: bool) -> datetime.date:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime.date(*map(int, filter(None, match.groups())))
    if match := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, match.groups())
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        return datetime.date(year, *((second, first) if day_first else (first, second)))
    if match := _SERIAL.fullmatch(text):
        return _EXCEL_DAY_ZERO + datetime.timedelta(int(match[1]))
    # The parser takes a missing part from its default. A whole date comes out the same under two defaults.
    defaults = datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 3)
    dates = {parser.parse(text, default=default, dayfirst=True, ignoretz=True).date() for default in defaults}
    if len(dates) > 1 or not re.search("[A-Za-z]{3}", text):
        raise ValueError(text)
    return dates.pop()


def read_dates(
    cells: Iterable[tuple[str, int, str]], day_first: bool | None, known: datetime.date | None
) -> dict[str, datetime.date]:
    """The date that each text means. `cells` has each date cell's text, line and column.

    A date that can be read only one way, such as 31/12/2026, settles the order of day and month. If there
    is none, `day_first` settles it. Failing that, `known` does: a date that the file is said to hold.
    """
    where: dict[str, tuple[int, str]] = {}
    for text, line, column in cells:
        where.setdefault(text, (line, column))
    options = {text: found for text in where if (found := readings(text))}
    one_way_only = {
        order: text for text, found in reversed(options.items()) if len(found) == 1 for order in found
    }
    unclear = [text for text, found in options.items() if len(set(found.values())) > 1]
    if len(one_way_only) > 1:
        lines = tuple(sorted(where[text][0] for text in one_way_only.values()))
        message = (
            f"“{one_way_only[True]}” has the day first and “{one_way_only[False]}” has the month first. "
            "Write every date the same way, such as 2026-12-31."
        )
        raise BadFile(Problem(message, lines, where[one_way_only[True]][1]))
    if one_way_only:
        (day_first,) = one_way_only
    elif day_first is None and unclear:
        fits = {order for text in unclear for order, date in options[text].items() if date == known}
        if len(fits) != 1:
            line, column = where[unclear[0]]
            one, other = options[unclear[0]].values()
            message = f"Which is the day in “{unclear[0]}”: is it {long_date(one)} or {long_date(other)}?"
            raise AmbiguousDate(Problem(message, (line,), column), (one, other))
        (day_first,) = fits
    return {text: found[day_first is not False] for text, found in options.items()}
