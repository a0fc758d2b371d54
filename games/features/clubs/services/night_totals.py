"""Setting players' totals for a night that has no games on record, and their opening balances."""

from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from django.utils import timezone

from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_event
from games.features.standings.queries.night_totals import totals_of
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

    def as_ruling(self, player: Player, kind: str) -> Ruling:
        counts = {name: count for name, count in self._asdict().items() if count is not None}
        return Ruling(key=uuid4().hex, kind=kind, player=player, value=counts.pop("points"), counts=counts)


def set_night_totals(
    *, event: Event, actor: Actor, totals: Mapping[Player, NightTotal | None], kind: str = Ruling.Kind.TOTAL
) -> None:
    """Give each of these players their total, or take it away with `None`. Other players keep theirs.

    A total that is replaced stays on record as undone, and sending the same totals again changes nothing.
    """
    wanted = {player.resolved: total for player, total in totals.items()}
    with changing_event(event, actor) as event:
        kept = totals_of(event, kind)
        now = {pk: NightTotal.of(ruling) for pk, ruling in kept.items()}
        changed = {player: total for player, total in wanted.items() if total != now.get(player.pk)}
        if not changed:
            return
        new = []
        for player, total in changed.items():
            if total is not None:
                _check(event, player, total, kind, is_first=player.pk not in kept)
                new.append(total.as_ruling(player, kind))
                new[-1].event = event
                new[-1].imported_by_id = kept[player.pk].imported_by_id if player.pk in kept else None
        replaced = [kept[player.pk].pk for player in changed if player.pk in kept]
        Ruling.objects.filter(pk__in=replaced).update(undone_at=timezone.now())
        Ruling.objects.bulk_create(new)
        log(actor, "totals.set", event, before={"rulings": replaced}, after={"totals": len(changed)})


def _check(event: Event, player: Player, total: NightTotal, kind: str, *, is_first: bool) -> None:
    if player.club_id != event.club_id:
        raise Refused(f"{player} is not in this club.")
    if is_first and (event.kind != Event.Kind.CASUAL or event.games.filter(entries__gt=0).exists()):
        raise Refused("This night is scored game by game, so a total would count its points twice.")
    most = limits.BALANCE if kind == Ruling.Kind.OPENING else limits.SCORE
    if abs(total.points) > most:
        raise Refused(f"{player}’s points must be from −{most:,} to {most:,}.")
    if any(not 0 <= (count or 0) <= most for count in (total.wins, total.loners, total.played, total.losses)):
        raise Refused(f"{player}’s wins and loners must be from 0 to {most:,}.")
    if kind == Ruling.Kind.TOTAL and (total.played, total.losses, total.against) != (None, None, None):
        raise Refused("A night’s total has only points, wins and loners.")
