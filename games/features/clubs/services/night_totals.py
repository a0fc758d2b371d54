"""Setting players' totals for a night whose games are not on record, and their opening balances."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from django.utils import timezone

from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_event
from games.features.common.services.seen import Shown, check_unchanged
from games.features.standings.queries.night_totals import players_with_games, totals_of
from games.features.standings.queries.tables import ranks_teams
from games.models import Actor, Event, Player, Ruling
from games.rules import limits


class NightTotal(NamedTuple):
    """One player's figures. `None` is unknown. Only an opening balance has the last three."""

    points: int
    wins: int | None = None
    loners: int | None = None
    played: int | None = None
    losses: int | None = None
    against: int | None = None

    @classmethod
    def of(cls, ruling: Ruling) -> "NightTotal":
        return cls(ruling.value, **ruling.counts)

    def __str__(self) -> str:
        """Such as "52" or "52, wins 3, loners 1"."""
        counts = (f"{name} {count}" for name, count in list(self._asdict().items())[1:] if count is not None)
        return ", ".join([str(self.points), *counts])

    def as_ruling(self, player: Player, kind: str) -> Ruling:
        counts = {name: count for name, count in self._asdict().items() if count is not None}
        return Ruling(key=uuid4().hex, kind=kind, player=player, value=counts.pop("points"), counts=counts)


def total_label(player: Player | str) -> str:
    return f"{player}’s total"


def shown_totals(totals: Mapping[Player, NightTotal | None]) -> Shown:
    return {total_label(player): str(total or "") for player, total in totals.items()}


def why_no_totals(event: Event) -> str:
    """Empty if players can be given totals here."""
    if event.is_ladder:
        return "A ladder counts games, so it takes no totals."
    if ranks_teams(event):
        return "Teams are ranked here, so enter each game’s score. Totals are for single players."
    return ""


def set_night_totals(
    *,
    event: Event,
    actor: Actor,
    totals: Mapping[Player, NightTotal | None],
    kind: str = Ruling.Kind.TOTAL,
    saw: Shown | None = None,
) -> None:
    """Give each of these players their total, or take it away with `None`. Other players keep theirs.

    A total that is replaced stays on record as undone, and sending the same totals again changes nothing.
    `saw` is every total that the sender's page showed, as `shown_totals` gives them.
    """
    wanted = {player.resolved: total for player, total in totals.items()}
    with changing_event(event, actor) as event:
        kept = totals_of(event, kind)
        now = {pk: NightTotal.of(ruling) for pk, ruling in kept.items()}
        changed = {player: total for player, total in wanted.items() if total != now.get(player.pk)}
        if not changed:
            return
        if saw is not None:
            stored = shown_totals({player: now.get(player.pk) for player in changed})
            check_unchanged({label: saw.get(label, "") for label in stored}, stored)
        if reason := why_no_totals(event):
            raise Refused(reason)
        new, with_games = [], players_with_games(event)
        for player, total in changed.items():
            if total is not None:
                _check(event, player, total, kind, is_doubled=player.pk in with_games - kept.keys())
                new.append(total.as_ruling(player, kind))
                new[-1].event = event
                new[-1].imported_by_id = kept[player.pk].imported_by_id if player.pk in kept else None
        replaced = [kept[player.pk].pk for player in changed if player.pk in kept]
        Ruling.objects.filter(pk__in=replaced).update(undone_at=timezone.now())
        Ruling.objects.bulk_create(new)
        log(actor, "totals.set", event, before={"rulings": replaced}, after={"totals": len(changed)})


def _check(event: Event, player: Player, total: NightTotal, kind: str, *, is_doubled: bool) -> None:
    if player.club_id != event.club_id:
        raise Refused(f"{player} is not in this club.")
    if is_doubled:
        raise Refused(f"{player} has games here, so a total would count their points twice.")
    most = limits.BALANCE if kind == Ruling.Kind.OPENING else limits.SCORE
    if abs(total.points) > most:
        raise Refused(f"{player}’s points must be from −{most:,} to {most:,}.")
    if any(not 0 <= (count or 0) <= most for count in (total.wins, total.loners, total.played, total.losses)):
        raise Refused(f"{player}’s wins and loners must be from 0 to {most:,}.")
    if kind == Ruling.Kind.TOTAL and (total.played, total.losses, total.against) != (None, None, None):
        raise Refused("A night’s total has only points, wins and loners.")
