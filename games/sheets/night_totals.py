"""A league's own spreadsheet: a row per player, and a column of totals for each night."""

import datetime
from collections.abc import Iterable

from games.rules import limits
from games.sheets.cells import FileContext, FileRow, quoted
from games.sheets.dates import read_dates
from games.sheets.headers import night_number
from games.sheets.records import BadFile, Named, Place, Problem, TotalRecord, UncheckedGame

_AWAY = {"", "x", "a", "ab", "abs", "absent", "away", "out", "sick", "na", "n/a", "dnp"}


def read_totals(context: FileContext, rows: Iterable[FileRow]) -> list[UncheckedGame]:
    """Add the totals to `context.parsed`. This layout has no games, so the list is always empty."""
    places, zeros = _places(context), []
    for count, row in enumerate(rows, 1):
        if count * len(places) > limits.TOTALS_PER_FILE:
            raise BadFile(f"The file has too many totals: the limit is {limits.TOTALS_PER_FILE:,}. Split it.")
        name = row.name("name")
        for role, place in places.items():
            if row.text(role).casefold().strip("-–—. ") in _AWAY:
                continue
            points = row.whole(role, 0)
            if points == 0:
                zeros.append(row.line)
            elif points and name:
                player = Named(name)
                context.parsed.totals.append(
                    TotalRecord(lines=(row.line,), place=place, player=player, points=points)
                )
            elif points:
                row.warn("name", "This row has no name, so it was left out.")
                break
    if zeros:
        context.parsed.warnings.append(Problem("A total of 0 was read as a night missed.", (zeros[0],)))
    return []


def _places(context: FileContext) -> dict[object, Place]:
    header, given = context.header, context.defaults.place
    titles = {role: header.titles[index] for role, index in header.indexes.items() if role != "name"}
    cells = [(title, header.line, header.label(role)) for role, title in titles.items()]
    dates = read_dates(
        [cell for cell in cells if not night_number(cell[0])], context.defaults.day_first, given.date
    )
    first = min(filter(None, map(night_number, titles.values())), default=0)
    places: dict[object, Place] = {}
    for role, title in titles.items():
        if (number := night_number(title)) and given.date:
            place = Place(
                given.season, " ".join(title.split()), given.date + datetime.timedelta(weeks=number - first)
            )
        elif number:
            message = (
                f"{quoted(title)} has no date. Give its date with the file, and the other nights follow "
                "a week apart. Or title each column with its date."
            )
            raise BadFile(Problem(message, (header.line,)))
        elif title in dates:
            place = Place(given.season, "", dates[title])
        else:
            message = f"{quoted(title)} is not a whole date. Write it as 2026-12-31 or 31 Dec 2026."
            raise BadFile(Problem(message, (header.line,)))
        if any(other.date == place.date for other in places.values()):
            raise BadFile(Problem(f"Two columns are for the night of {quoted(title)}.", (header.line,)))
        places[role] = place
    return places
