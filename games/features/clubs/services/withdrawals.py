"""Taking a casual game that was entered by mistake out of the standings, and putting it back."""

from collections.abc import Sequence

from games.features.clubs.queries.nights import PUT_BACK, WITHDRAWN
from games.features.common.services.base import Refused
from games.features.scoring.queries.games import Sheet
from games.features.scoring.services.corrections import Logged, change_once
from games.models import Actor, Change, Game, Hand


def _set_states(sheet: Sheet, rows: Sequence[Hand], state: str) -> Logged:
    for row in rows:
        row.state = state
    Hand.objects.bulk_update(rows, ["state"])
    sheet.changed()
    return None, {"keys": [row.key for row in rows]}


def _last_withdrawal(game: Game) -> Change | None:
    last = game.changes.filter(action__in=(WITHDRAWN, PUT_BACK)).order_by("pk").last()
    return last if last and last.action == WITHDRAWN and not game.entries else None


def withdraw_game(*, game: Game, actor: Actor, key: str) -> Sheet:
    """Remove every entry at once. With none, the game counts nowhere, and a replay still agrees."""

    def change(sheet: Sheet) -> Logged:
        if sheet.held:
            raise Refused("That game has entries waiting for a decision. Open it and settle those first.")
        return None if _last_withdrawal(sheet.game) else _set_states(sheet, sheet.live, Hand.State.REMOVED)

    # Naming a field wakes the event's pages even when the game had no result to lose.
    return change_once(game, actor, key, WITHDRAWN, change, also=("review",))


def put_game_back(*, game: Game, actor: Actor, key: str) -> Sheet:
    def change(sheet: Sheet) -> Logged:
        withdrawal = _last_withdrawal(sheet.game)
        if withdrawal is None:
            return None
        keys = (withdrawal.after or {})["keys"]
        rows = [row for row in sheet.hands if row.key in keys]
        if any(row.state != Hand.State.REMOVED for row in rows):
            raise Refused("The seats have changed since, so its hands no longer fit. Enter it again.")
        return _set_states(sheet, rows, Hand.State.LIVE)

    return change_once(game, actor, key, PUT_BACK, change, also=("review",))
