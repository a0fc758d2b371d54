"""A tournament as the whole hall sees it, worked out once per `Event.version` in each process.

After a change every phone asks at once. Each request reads the version from the database first, so no
process can show what a correction has overtaken.
"""

from collections import OrderedDict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef

from games.features.common.queries.versions import Stamp
from games.features.standings.queries.tables import final_table
from games.features.tournaments.queries.plan import Place, RoundPlan, TablePlan, begun_rounds, planned_rounds
from games.features.tournaments.queries.tournament import Tournament, team_members
from games.models import Entrant, Event, Game, Round
from games.standings import Row, Table

_MOST_EVENTS = 8
#: All that the hall's pages show of a game.
_RESULT = ("round", "table", "ending", "scores", "winner", "disputed")


class Person(NamedTuple):
    id: int
    name: str
    #: Whom the seating and the standings know them as: their team in a team format, else themselves.
    competitor: int
    number: int
    present: bool
    fill_in: bool


class Spot(NamedTuple):
    """Where somebody is in one round. With no table, they sit out."""

    round: Round
    table: TablePlan | None = None
    seat: int = 0

    @property
    def ours(self) -> list[Place]:
        return self.table.seats[self.seat % 2 :: 2] if self.table else []

    @property
    def theirs(self) -> list[Place]:
        return self.table.seats[1 - self.seat % 2 :: 2] if self.table else []


def spots(plans: Iterable[RoundPlan]) -> Iterator[tuple[Place, Spot]]:
    for plan in plans:
        for table in plan.tables:
            yield from ((place, Spot(plan.round, table, seat)) for seat, place in enumerate(table.seats))
        yield from ((place, Spot(plan.round)) for place in plan.byes)


def _by_competitor(plans: Iterable[RoundPlan], *, has_teams: bool) -> dict[int, dict[int, Spot]]:
    """Then by round. In a match, the latest game stands for the round."""
    found: dict[int, dict[int, Spot]] = {}
    for place, spot in spots(plans):
        if competitor := place.team_id if has_teams else place.player_id:
            found.setdefault(competitor, {})[spot.round.number] = spot
    return found


def _entrant_facts(event: int) -> list[tuple[Any, ...]]:
    return list(
        Entrant.objects.filter(event=event)
        .order_by("pk")
        .values_list(
            *("pk", "number", "present", "fill_in", "pinned_to"),
            *("player", "player__name", "player__note"),
            *("player__merged_into", "player__merged_into__name", "player__merged_into__note"),
        )
    )


@dataclass
class Outlook:
    """Who has entered, and their seats to come: a costly part of a hall, which results leave alone."""

    #: The stored values that it was worked out from. `None` if they can't be compared.
    facts: object
    tournament: Tournament

    @cached_property
    def people(self) -> dict[int, Person]:
        """By player id. Someone merged into another player is found under both ids."""
        entrants = self.tournament.entrants
        members = team_members([entrant.team_id for entrant in entrants if entrant.team_id])
        found = {}
        for entrant in entrants:
            for player in [entrant.player] if entrant.player else members[entrant.team_id or 0]:
                one = player.resolved
                found[player.pk] = found[one.pk] = Person(
                    one.pk,
                    str(one),
                    entrant.team_id or one.pk,
                    entrant.number,
                    entrant.present,
                    entrant.fill_in,
                )
        return found

    @cached_property
    def roll(self) -> list[Person]:
        return sorted(set(self.people.values()), key=lambda person: (person.name.casefold(), person.id))

    @cached_property
    def to_come(self) -> list[RoundPlan]:
        tournament = self.tournament
        is_good = tournament.holds or tournament.is_planned(tournament.places)
        return planned_rounds(tournament, tournament.upcoming) if is_good else []

    @cached_property
    def spots(self) -> dict[int, dict[int, Spot]]:
        return _by_competitor(self.to_come, has_teams=self.tournament.first.has_teams)


@dataclass
class Hall:
    """Each part is read when first wanted. Hold `lock` meanwhile, so that 400 requests read it once."""

    event: Event
    #: The latest that any version of the event has worked out.
    last_outlook: Outlook | None = None
    lock: Lock = field(default_factory=Lock)

    @cached_property
    def _outline(self) -> Tournament:
        """Stages and rounds in one query, with no entrants: most of the board needs none."""
        rounds: list[Round] = list(
            Round.objects.filter(stage__event=self.event, number__gt=Round.ASIDE)
            .select_related("stage")
            .annotate(is_playing=Exists(Game.objects.filter(round=OuterRef("pk"), ending="")))
            .order_by("number")
        )
        stages = list({round_.stage_id: round_.stage for round_ in rounds}.values())
        last = rounds[-1] if rounds else None
        if not last or (last.begun and not getattr(last, "is_playing", False) and not last.stage.is_knockout):
            # Only now can there be a stage that has no round yet.
            stages = list(self.event.stages.order_by("number"))
        return Tournament(self.event, stages, rounds, [])

    @cached_property
    def outlook(self) -> Outlook:
        """A hundred results can come in a minute, so the last one is kept if its facts read the same."""
        outline, first = self._outline, self._outline.first
        facts = (
            None
            if first.has_teams
            else (
                _entrant_facts(event=self.event.pk),
                list(self.event.kept_apart.values_list("one", "other")),
                [(round_.pk, round_.number, round_.plan) for round_ in outline.upcoming],
                (first.format, first.options, first.planned_for, outline.holds, outline.places),
            )
        )
        if not (facts and self.last_outlook and self.last_outlook.facts == facts):
            entrants = self.event.entrants.select_related("player__merged_into", "team").order_by(
                "present", "pk"
            )
            self.last_outlook = Outlook(facts, replace(outline, entrants=list(entrants)))
        return self.last_outlook

    @property
    def to_come(self) -> list[RoundPlan]:
        return [] if self.event.closed_at or not self._outline.upcoming else self.outlook.to_come

    @property
    def has_teams(self) -> bool:
        return self._outline.first.has_teams

    @property
    def current(self) -> Round | None:
        return self._outline.current

    @property
    def is_playing(self) -> bool:
        """Whether a game of the current round has no result yet."""
        return not self.event.closed_at and getattr(self.current, "is_playing", False)

    @property
    def total_rounds(self) -> int:
        """0 when it is not known, as in a knockout."""
        return 0 if self._outline.stage.is_knockout else self._outline.total_rounds

    @property
    def has_more_rounds(self) -> bool:
        outline = self._outline
        if self.event.closed_at or not self.current:
            return not self.event.closed_at
        if outline.stage.is_knockout:
            return self.standings.undecided or not any(row.placing == 1 for row in self.standings.rows)
        return bool(outline.stage.settings.playoff) or outline.next_number <= self.total_rounds

    @cached_property
    def playing(self) -> list[RoundPlan]:
        """The current round and, as a knockout's matches start when they can, any still open before it."""
        begun = self._outline.begun
        earlier = [one for one in begun[:-1] if one.stage.is_knockout and not one.closed_at]
        return begun_rounds(self._outline, earlier + begun[-1:], only=_RESULT)

    @cached_property
    def standings(self) -> Table:
        return final_table(self.event, stages=self._outline.stages)

    @cached_property
    def rows(self) -> dict[int, Row]:
        return {row.competitor: row for row in self.standings.rows}

    @cached_property
    def _spots(self) -> dict[int, dict[int, Spot]]:
        return _by_competitor(self.playing, has_teams=self.has_teams)

    def whereabouts(self, competitor: int) -> list[Spot]:
        """In the rounds being played, then in those to come."""
        later = self.outlook.spots.get(competitor, {}) if self.to_come else {}
        return [*self._spots.get(competitor, {}).values(), *later.values()]


_halls: OrderedDict[UUID, Hall] = OrderedDict()
_halls_lock = Lock()


def cached_hall(stamp: Stamp) -> Hall | None:
    hall = _halls.get(stamp.uid)
    return hall if hall and (hall.event.pk, hall.event.version) == (stamp.pk, stamp.version) else None


def hall_of(event: Event) -> Hall:
    """`event` must have just been read. Other visitors will share it, so take no rights from `Hall.event`."""
    with _halls_lock:
        if hall := cached_hall(Stamp(event.pk, event.uid, event.version)):
            return hall
        before = _halls.get(event.uid)
        hall = _halls[event.uid] = Hall(event, before.last_outlook if before else None)
        _halls.move_to_end(event.uid)
        if len(_halls) > _MOST_EVENTS:
            _halls.popitem(last=False)
        return hall
