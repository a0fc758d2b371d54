"""Who played with and against whom."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet

from games.models import Seat
from games.queries.statistics import Names, Period, played_seats
from games.standings.statistics import Record, Result

_OTHER = "game__seats"


class GameLine(NamedTuple):
    """One game as a player's or team's page lists it."""

    game_id: int
    date: datetime.date
    #: "Won", "Lost" or "Tied"; "Left early" for a player whom a substitute replaced.
    outcome: str
    #: The game's score, with this side's first.
    score: str
    partners: str
    opponents: str
    joined_late: bool


def _meeting(period: Period, names: Names, pks: Sequence[int], others: Sequence[int] | None) -> QuerySet[Any]:
    """A row for each seat of `pks` with each seat of `others` (or of anyone) that finished the same game."""
    seats = played_seats(period, names.kind, names.with_aliases(*pks)).filter(last_occupant=True)
    theirs: dict[str, object] = {f"{_OTHER}__last_occupant": True}
    if others is not None:
        theirs[f"{_OTHER}__{names.kind}__in"] = names.with_aliases(*others)
    if names.kind == "team":
        # Seats 0 to 2 start the sides, so this takes each team once rather than once for each member.
        seats = seats.filter(number=F("side"))
        theirs[f"{_OTHER}__number"] = F(f"{_OTHER}__side")
    return seats.filter(**theirs).annotate(
        other=F(f"{_OTHER}__{names.kind}"), other_side=F(f"{_OTHER}__side")
    )


def records_between(
    period: Period, names: Names, pks: Sequence[int], others: Sequence[int] | None = None
) -> tuple[dict[tuple[int, int], Record], dict[tuple[int, int], Record]]:
    """The records of `pks` with each partner, and against each opponent, by (own id, other's id)."""
    rows = (
        _meeting(period, names, pks, others)
        .annotate(together=Q(side=F("other_side")))
        .values_list(names.kind, "other", "together")
        .annotate(**{outcome: Count("pk", filter=Q(outcome=outcome)) for outcome in "WLT"})
    )
    partners: dict[tuple[int, int], Record] = {}
    opponents: dict[tuple[int, int], Record] = {}
    for own, other, together, wins, losses, ties in rows:
        if other is not None and other != own:
            records, pair = partners if together else opponents, (names.resolve(own), names.resolve(other))
            record = Record(wins, losses, ties)
            records[pair] = records[pair].plus(record) if pair in records else record
    return partners, opponents


def shared_games(period: Period, names: Names, pk: int, other: int) -> set[int]:
    return set(_meeting(period, names, [pk], [other]).values_list("game_id", flat=True))


def line_ups(period: Period, players: Names, team: int) -> dict[int, Record]:
    """The record of each player who has sat for a team, in its games."""
    rows = played_seats(period, "team", [team]).filter(last_occupant=True).values_list("player")
    records: dict[int, Record] = defaultdict(Record)
    for player, *counts in rows.annotate(**{key: Count("pk", filter=Q(outcome=key)) for key in "WLT"}):
        pk = players.resolve(player)
        records[pk] = records[pk].plus(Record(*counts))
    return dict(records)


def game_lines(results: Sequence[Result], players: Names, teams: Names | None = None) -> list[GameLine]:
    """These results, with everyone's names. With `teams` they are a team's, and name both its players."""
    seats = Seat.objects.filter(game__in=[result.game_id for result in results], last_occupant=True)
    tables = defaultdict(list)
    scores = {}
    for game_id, score, *seat in seats.order_by("number").values_list(
        "game_id", "game__scores", "number", "side", "player", "team"
    ):
        tables[game_id].append(seat)
        scores[game_id] = score

    lines = []
    for result in results:
        sides: dict[int, list[str]] = defaultdict(list)
        for number, side, player, team in tables[result.game_id]:
            if teams and team and side != result.side:
                sides[side] = [teams[team]]
            elif teams or number != result.number:
                sides[side].append(players[player])
        partners = " & ".join(sides.pop(result.side, ()))
        score = scores.get(result.game_id, [])
        lines.append(
            GameLine(
                result.game_id,
                result.date,
                {"W": "Won", "L": "Lost", "T": "Tied"}[result.outcome]
                if result.last_occupant
                else "Left early",
                "–".join(str(score[side]) for side in (result.side, *sides) if side < len(score)),
                partners,
                ", ".join(" & ".join(names) for names in sides.values()),
                joined_late=bool(result.from_position),
            )
        )
    return lines
