"""Writing counts, lists, places and dates in English."""

import datetime
from collections.abc import Iterable

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(things: Iterable[object], last: str = "and") -> str:
    *most, final = map(str, things)
    return f"{', '.join(most)} {last} {final}" if most else final


def ordinal(place: int) -> str:
    return f"{place}{'th' if place % 100 in (11, 12, 13) else _ORDINALS.get(place % 10, 'th')}"


def long_date(date: datetime.date) -> str:
    return f"{date.day} {date:%B %Y}"


def short_date(date: datetime.date, *, year: bool = False) -> str:
    return f"{date.day} {date:%b %Y}" if year else f"{date.day} {date:%b}"
