"""Stored results, as each competitor's totals for each night."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

from games.features.standings.queries import sql
from games.features.standings.queries.records import Record, records
from games.models import Player
from games.standings import Adjustment, Competitor, Meeting, Options, Override, Side, Table, Totals, rank


@dataclass
class Night:
    options: Options
    #: In order of name. It includes those checked in who have no game yet: see `Totals.took_part`.
    totals: dict[int, Totals] = field(default_factory=lambda: defaultdict(Totals))
    adjustments: dict[int, list[Adjustment]] = field(default_factory=dict)
    overrides: dict[int, Override] = field(default_factory=dict)
    #: The team that each player paired off into, of those in `Scope.pairs`.
    pairs: dict[int, int] = field(default_factory=dict)

    @property
    def has_results(self) -> bool:
        return bool(self.adjustments) or any(t.took_part for t in self.totals.values())


class Results:
    """Three queries, and a fourth the first time that a tie-break asks who played whom."""

    def __init__(self, scope: sql.Scope, options: Mapping[int, Options]) -> None:
        self.scope = scope
        #: By event id.
        self.nights = {night: Night(its) for night, its in options.items()}
        sums, recorded = sql.sums(scope), records(scope)
        ids = {row[1] for row in sums} | {row[2] for row in sums} | {record.competitor for record in recorded}
        names = sql.names(scope, [one for one in ids if one])
        self._merged: dict[int | None, int] = {row[0]: row[1] for row in names}
        self.competitors = {
            one: Competitor(Player.shown_name(name, note), uid)
            for _, one, name, note, uid in sorted(names, key=lambda row: (row[2].casefold(), row[3], row[1]))
        }
        self._add_games(sums)
        self._add_records(recorded)
        position = {one: index for index, one in enumerate(self.competitors)}
        for night in self.nights.values():
            night.totals = {one: night.totals[one] for one in sorted(night.totals, key=position.__getitem__)}
            for totals in night.totals.values():
                totals.add_awards(night.options)

    def table(
        self,
        night: int,
        *,
        by: str = "",
        among: Collection[int] | None = None,
        placings: Mapping[int, int] | None = None,
    ) -> Table:
        """One night's table. Ranks set by hand belong to the whole table in its own order, and no other."""
        its = self.nights[night]
        options = its.options.led_by(by) if by else its.options
        placings = {} if by else placings or {}
        undecided = list(placings.values()).count(1) > 1
        if not self.scope.teams:
            placings = {one: placings[team] for one, team in its.pairs.items() if team in placings}
        rows = rank(
            its.totals,
            options.criteria,
            meetings=partial(self.meetings, night=night),
            among=among,
            placings=placings,
            overrides=its.overrides if among is None and not by else None,
        )
        return Table(rows, self.competitors, options, self.scope.teams, its.adjustments, undecided)

    def meetings(self, of: Collection[int], night: int | None = None) -> list[Meeting]:
        """The games of one night or of all, for `rank`."""
        if self.scope.club:
            # A whole history is too long to read for the few who are tied.
            wanted = set(of)
            aliases = [alias for alias, one in self._merged.items() if alias and one in wanted]
            return self._read_meetings(sql.sides(self.scope, aliases))[0]
        nights = self.nights if night is None else [night]
        return [meeting for one in nights for meeting in self._meetings[one]]

    @cached_property
    def _meetings(self) -> dict[int, list[Meeting]]:
        return self._read_meetings(sql.sides(self.scope))

    def _add_games(self, sums: sql.Rows) -> None:
        teams = self.scope.teams
        for row in sums:
            event, player, regular, forfeit, last, speaks, count, wins, losses = row[:9]
            scored, conceded, excess_for, excess_against, bonus, high = row[9:15]
            loners, loners_recorded, loners_missing, euchres, euchres_recorded, euchres_missing = row[15:]
            night = self.nights[event]
            options = night.options
            if (one := self._merged.get(regular if options.substitute == "regular" else player)) is None:
                continue
            t = night.totals[one]
            t.loners += loners or 0
            # A forfeit with no hand played is no evidence that anything was counted.
            t.loners_recorded += 0 if forfeit and not loners else loners_recorded
            t.loners_missing += loners_missing
            if not speaks:
                continue
            t.euchres += euchres or 0
            t.euchres_recorded += 0 if forfeit and not euchres else euchres_recorded
            t.euchres_missing += euchres_missing
            if not options.count_past_target:
                scored, conceded = scored - excess_for, conceded - excess_against
            bonus = 0 if teams else bonus
            if forfeit:
                t.forfeit_points += scored + bonus if options.forfeit == "score" else 0
                if last:
                    t.forfeit_wins += count - losses
                    t.forfeit_losses += losses
                continue
            t.points_for += scored
            t.points_against += conceded
            t.loner_bonus += bonus
            t.high_game = high if t.high_game is None else max(high, t.high_game)
            if last:
                t.games += count
                t.wins += wins
                t.losses += losses
                t.ties += count - wins - losses
            elif not teams and options.substitute != "regular":
                t.games_left += count
                t.points_in_games_left += scored + bonus

    def _add_records(self, recorded: list[Record]) -> None:
        fill_ins = []
        for _, event, subject, kind, value, reason in recorded:
            if (one := self._merged.get(subject)) is None:
                continue
            night = self.nights[event or 0]
            if kind == "pair":
                night.pairs[one] = value
                continue
            t = night.totals[one]
            if kind == "bye":
                t.byes += 1
                t.awarded_byes += value is not None
                t.bye_points += value or 0
            elif kind in ("points", "wins"):
                t.adjustment_points += value if kind == "points" else 0
                t.adjustment_wins += value if kind == "wins" else 0
                night.adjustments.setdefault(one, []).append(Adjustment(value, kind, reason))
            elif kind == "total":
                t.bare_nights += 1
                t.bare_points += value
            elif kind == "rank":
                night.overrides[one] = Override(value, reason)
            elif kind == "cut":
                t.cuts += (value,)
            elif kind == "fill-in":
                fill_ins.append((night, one))
        for night, one in fill_ins:
            night.totals.pop(one, None)

    def _read_meetings(self, sides: sql.Rows) -> dict[int, list[Meeting]]:
        games: dict[tuple[int, int, int], list[Side]] = defaultdict(list)
        for event, game, forfeit, outcome, scored, excess, one, its_regular, other, other_regular in sides:
            options = self.nights[event].options
            if options.substitute == "regular":
                one, other = its_regular, other_regular
            sat = {self._merged.get(one, 0), self._merged.get(other, 0)} - {0}
            score = scored if options.count_past_target else scored - excess
            games[event, game, forfeit].append(
                Side(tuple(sat), score, outcome != "L" if forfeit else outcome == "W")
            )
        meetings: dict[int, list[Meeting]] = {night: [] for night in self.nights}
        for (event, _, forfeit), met in games.items():
            meetings[event].append(Meeting(tuple(met), bool(forfeit)))
        return meetings
