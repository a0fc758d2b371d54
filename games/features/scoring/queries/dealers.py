"""Which dealers came from the rotation, and which were named by someone."""

from games import rules
from games.features.scoring.queries.games import Sheet
from games.models import Hand


def turns(sheet: Sheet) -> list[int]:
    """Whose turn it was to deal at each entry on the sheet, and then after the last."""
    found = [sheet.game.first_dealer]
    for row in sheet.live:
        found.append(rules.next_dealer(sheet.game.rules, row.value, found[-1]))
    return found


def out_of_turn(sheet: Sheet) -> list[Hand]:
    lines = zip(sheet.live, turns(sheet), strict=False)
    return [row for row, turn in lines if row.value.dealer not in (None, turn)]


def is_dealer_named(sheet: Sheet, row: Hand) -> bool:
    """Where that was never noted, a dealer who is out of turn must have been named."""
    return row in out_of_turn(sheet) if row.dealer_named is None else row.dealer_named


def doubtful_dealers(sheet: Sheet) -> list[Hand]:
    """The hands that kept their old dealer, because the rotation's would have made them illegal."""
    return [row for row in out_of_turn(sheet) if row.dealer_named is False]
