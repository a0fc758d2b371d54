"""The statements behind every table. They only fetch and add up: what a figure is worth is decided later.

They are plain SQL, the same on SQLite and PostgreSQL, because building them through the ORM takes longer
than running them for a night. Only this module's own text and integers are ever formatted into one.
"""

import datetime
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain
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


def records(scope: Scope) -> Rows:
    """Byes, rulings, entrants and pairs, oldest first, as (id, night, competitor, kind, value, reason)."""
    who = "team_id" if scope.teams else "player_id"
    in_stage = ""
    if scope.stage:
        in_stage = f"AND b.round_id IN (SELECT id FROM games_round WHERE stage_id = {int(scope.stage)})"
    adjustments_only = "AND r.kind IN ('points', 'wins', 'total')" if scope.club else ""
    entrants = f"""UNION ALL
        SELECT e.id, e.event_id, e.{who}, CASE WHEN e.fill_in THEN 'fill-in' ELSE 'entrant' END, NULL, ''
        FROM games_entrant e WHERE {scope.in_events("e")} AND (e.present OR e.fill_in)"""
    paired = " OR ".join(
        f"(v.id = {int(event)} AND m.team_id IN ({_ids(teams)}))" for event, teams in scope.pairs.items()
    )
    pairs = f"""UNION ALL
        SELECT m.id, v.id, m.player_id, 'pair', m.team_id, '' FROM games_team_members m, games_event v
        WHERE m.team_id IN ({_ids(chain(*scope.pairs.values()))}) AND v.id IN ({_ids(scope.pairs)})
        AND ({paired})"""
    season = ""
    if scope.season:
        made_by_then = "AND DATE(r.created_at) <= %(until)s" if scope.until else ""
        season = f"""UNION ALL
            SELECT r.id, 0, r.{who}, r.kind, r.value, r.reason FROM games_ruling r
            WHERE r.season_id = {int(scope.season)} AND r.undone_at IS NULL {made_by_then}"""
        if scope.teams:
            season += f""" UNION ALL
                SELECT t.id, 0, t.team_id, 'entrant', NULL, ''
                FROM games_season_teams t WHERE t.season_id = {int(scope.season)}"""
    return _fetch(
        f"""SELECT b.id, {scope.night("b")}, b.{who}, 'bye', b.award, ''
        FROM games_bye b WHERE {scope.in_events("b")} {in_stage}
        UNION ALL
        SELECT r.id, {scope.night("r")}, r.{who}, r.kind, r.value, r.reason
        FROM games_ruling r WHERE {scope.in_events("r")} AND r.undone_at IS NULL {adjustments_only}
        {"" if scope.club else entrants} {pairs if scope.pairs else ""} {season} ORDER BY 1""",
        scope.until if scope.season else None,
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
