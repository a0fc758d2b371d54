"""The statements behind every table. They only fetch and add up: what a figure is worth is decided later.

They are plain SQL, the same on SQLite and PostgreSQL, because building them through the ORM takes longer
than running them for a night. Only this module's own text and integers are ever formatted into one.
"""

import datetime
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db import connection

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Some events, each summed by itself, or else a club's whole history as one (night 0)."""

    events: Collection[int] = ()
    club: int | None = None
    stage: int | None = None
    #: Leaves out games dated after this day.
    until: datetime.date | None = None
    teams: bool = False
    #: Teams whose members are wanted, by each event where individuals pair off into a knockout.
    pairs: Mapping[int, Collection[int]] = field(default_factory=dict)
    #: A season whose own rulings and listed teams are wanted too, as night 0.
    season: int | None = None

    def night(self, table: str) -> str:
        return "0" if self.club else f"{table}.event_id"

    def in_events(self, table: str) -> str:
        if self.club:
            return f"{table}.event_id IN (SELECT id FROM games_event WHERE club_id = {int(self.club)})"
        return f"{table}.event_id IN ({_ids(self.events)})"

    def seats(self) -> str:
        """The FROM and WHERE of this scope's results, with `s` the seat and `g` its game."""
        where = [self.in_events("g"), "s.counted"]
        if self.stage:
            where.append(f"g.stage_id = {int(self.stage)}")
        elif not self.club:
            # A closing knockout decides places. Its games would hand extra points to those who reached it.
            knockouts = f"{self.in_events('k')} AND k.format = 'knockout' AND k.number > 1"
            where.append(f"g.stage_id NOT IN (SELECT k.id FROM games_stage k WHERE {knockouts})")
        if self.until:
            where.append("g.date <= %(until)s")
        return f"FROM games_game g JOIN games_seat s ON s.game_id = g.id WHERE {' AND '.join(where)}"

    def who(self) -> tuple[str, str]:
        """Who sat in the seat, and the regular whose place it is. Neither is ever a fill-in."""
        if self.teams:
            return "s.team_id", "s.team_id"
        is_fill_in = (
            "SELECT 1 FROM games_entrant e WHERE e.event_id = g.event_id AND e.player_id = s.player_id"
            " AND e.fill_in"
        )
        return (
            "CASE WHEN s.fill_in THEN NULL WHEN s.stands_in_for_id IS NULL THEN s.player_id"
            f" WHEN NOT EXISTS ({is_fill_in}) THEN s.player_id END",
            "CASE WHEN NOT s.fill_in THEN COALESCE(s.stands_in_for_id, s.player_id) END",
        )


def _ids(ids: Iterable[int]) -> str:
    return ",".join([str(int(one)) for one in ids]) or "NULL"


def _fetch(sql: str, until: datetime.date | None = None) -> Rows:
    with connection.cursor() as cursor:
        cursor.execute(sql, {"until": until} if until else None)
        rows: Rows = cursor.fetchall()
    return rows


def sums(scope: Scope) -> Rows:
    """Seats added up by night, competitor, forfeit and last occupant.

    `speaks` is false for all of a team's seats but one, so that the side's result counts once.
    """
    speaks = "s.number = s.side" if scope.teams else "TRUE"
    who = ", ".join(scope.who())
    return _fetch(
        f"""SELECT {scope.night("g")}, {who}, s.forfeit, s.last_occupant, {speaks}, COUNT(*),
            COUNT(*) FILTER (WHERE s.outcome = 'W'), COUNT(*) FILTER (WHERE s.outcome = 'L'),
            SUM(s.points_for), SUM(s.points_against), SUM(s.excess_for), SUM(s.excess_against),
            SUM(s.loner_bonus), MAX(s.points_for),
            SUM(s.loners), COUNT(s.loners), COUNT(*) FILTER (WHERE NOT s.loners_complete),
            SUM(s.euchres), COUNT(s.euchres), COUNT(*) FILTER (WHERE NOT s.euchres_complete)
        {scope.seats()} GROUP BY 1, 2, 3, 4, 5, 6""",
        scope.until,
    )


def names(scope: Scope, ids: Collection[int]) -> Rows:
    """(id, the id it is merged into or else its own, name, note, uid) of these players or teams."""
    if scope.teams:
        return _fetch(f"SELECT id, id, name, '', uid FROM games_team WHERE id IN ({_ids(ids)})")
    return _fetch(
        f"""SELECT p.id, m.id, m.name, m.note, m.uid
        FROM games_player p JOIN games_player m ON m.id = COALESCE(p.merged_into_id, p.id)
        WHERE p.id IN ({_ids(ids)})"""
    )


def sides(scope: Scope, of: Collection[int] | None = None) -> Rows:
    """Each side of every game, or of some competitors' games: its result, and who finished in its seats."""
    theirs = ""
    if of is not None:
        columns = ("team_id",) if scope.teams else ("player_id", "stands_in_for_id")
        sat = " UNION ".join(f"SELECT game_id FROM games_seat WHERE {one} IN ({_ids(of)})" for one in columns)
        theirs = f"AND g.id IN ({sat})"
    first, partner = "s.number = s.side", "s.number <> s.side"
    finishers = ", ".join(
        f"MAX({who}) FILTER (WHERE s.last_occupant AND {seat})"
        for seat in (first, partner)
        for who in scope.who()
    )
    return _fetch(
        f"""SELECT MAX({scope.night("g")}), g.id, COUNT(*) FILTER (WHERE s.forfeit) > 0, MAX(s.outcome),
            SUM(s.points_for) FILTER (WHERE {first}), SUM(s.excess_for) FILTER (WHERE {first}), {finishers}
        {scope.seats()} {theirs} GROUP BY g.id, s.side""",
        scope.until,
    )
