"""Changing how a table is ranked, and an organiser's rulings on it."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_club, changing_event, changing_season, check_open
from games.features.standings.queries.tables import event_table, ranks_teams
from games.models import Actor, Club, Event, Ruling, Season
from games.rules import limits
from games.standings import Options, Table
from games.standings.criteria import CARDS


def set_event_options(*, event: Event, actor: Actor, options: Options) -> None:
    with changing_event(event, actor) as locked:
        _store_options(locked, actor, options.as_json(teams=ranks_teams(locked)))
    event.standings_options = locked.standings_options


def set_club_options(*, club: Club, actor: Actor, options: Options) -> None:
    """These rank the all-time table, and new events start from them. Existing events keep their own."""
    with changing_club(club, actor) as locked:
        _store_options(locked, actor, options.as_json())
    club.standings_options = locked.standings_options


def _store_options(owner: Club | Event, actor: Actor, stored: dict[str, Any]) -> None:
    if stored != owner.standings_options:
        log(actor, "standings.options", owner, before=owner.standings_options, after=stored)
        owner.standings_options = stored
        owner.save(update_fields=["standings_options"])


def make_ruling(
    *, event: Event, actor: Actor, key: str, kind: str, competitor: int, value: int, reason: str = ""
) -> Ruling:
    """Adjust points or wins, set a rank, or record a cut (which then becomes a tie-break)."""
    with changing_event(event, actor) as event:
        table = event_table(event)
        ruling = rule_on_table(event, table, actor, key, kind, competitor, value, reason)
        if kind == Ruling.Kind.CUT and not ruling.undone_at and "cut" not in table.options.criteria:
            options = replace(table.options, criteria=(*table.options.criteria, "cut"))
            _store_options(event, actor, options.as_json(teams=table.teams))
        return ruling


def rule_on_table(
    owner: Event | Season,
    table: Table,
    actor: Actor,
    key: str,
    kind: str,
    competitor: int,
    value: int,
    reason: str,
) -> Ruling:
    """Check and save a ruling, under the caller's lock. A form that is sent twice makes one ruling."""
    subject = "team_id" if table.teams else "player_id"
    fields = {"kind": kind, subject: competitor, "value": value, "reason": reason.strip()}
    if repeat := owner.rulings.filter(key=key).first():
        if any(getattr(repeat, name) != given for name, given in fields.items()):
            raise Refused("This form has already been used. Check the list of adjustments and send it again.")
        return repeat
    ruling = Ruling(key=key, **fields)
    _check(ruling, table, competitor)
    owner.rulings.add(ruling, bulk=False)
    log(
        actor,
        f"standings.{kind}",
        owner if isinstance(owner, Event) else owner.club,
        after=_log_details(ruling),
    )
    return ruling


def _check(ruling: Ruling, table: Table, competitor: int) -> None:
    if table.row_of(competitor) is None:
        raise Refused("They are not in these standings.")
    if ruling.kind == Ruling.Kind.CUT:
        if ruling.value not in CARDS:
            raise Refused("There is no such card.")
    elif not 0 < len(ruling.reason) <= limits.REASON_LENGTH:
        raise Refused(f"Give a reason, in at most {limits.REASON_LENGTH} characters.")
    elif ruling.kind == Ruling.Kind.RANK:
        if not 1 <= ruling.value <= len(table.rows):
            raise Refused(f"The ranks here go from 1 to {len(table.rows)}.")
    elif not 0 < abs(ruling.value) <= limits.SCORE:
        raise Refused(f"An adjustment adds or takes away from 1 to {limits.SCORE}.")


def undo_ruling(*, ruling: Ruling, actor: Actor) -> None:
    if ruling.season:
        with changing_season(ruling.season, actor) as season:
            check_open(season)
            _undo(ruling, actor, season.club)
    elif ruling.event:
        with changing_event(ruling.event, actor) as event:
            _undo(ruling, actor, event)


def _undo(ruling: Ruling, actor: Actor, about: Club | Event) -> None:
    if Ruling.objects.filter(pk=ruling.pk, undone_at=None).update(undone_at=timezone.now()):
        log(actor, "standings.undone", about, before=_log_details(ruling))


def _log_details(ruling: Ruling) -> dict[str, Any]:
    subject = {"team": ruling.team_id} if ruling.team_id else {"player": ruling.player_id}
    detail = {"card": CARDS[ruling.value]} if ruling.kind == Ruling.Kind.CUT else {"reason": ruling.reason}
    where = {"season": ruling.season_id} if ruling.season_id else {}
    return {**where, "ruling": ruling.pk, "kind": ruling.kind, "value": ruling.value, **subject, **detail}
