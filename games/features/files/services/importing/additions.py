"""What a file adds to a club, night by night."""

import datetime
from dataclasses import dataclass, field
from typing import NamedTuple

from django.utils import timezone

from games.features.clubs.services.casual import NIGHT_NAME
from games.features.files.services.importing.people import People, players_in
from games.models import Event, Player
from games.sheets.records import ByeRecord, FileRecord, GameRecord, Place, Problem, TotalRecord


@dataclass
class ImportedNight:
    """The part of a file that belongs to one event. Once planned, it holds only what is new."""

    place: Place
    event: Event | None = None
    games: list[GameRecord] = field(default_factory=list)
    byes: list[ByeRecord] = field(default_factory=list)
    totals: list[TotalRecord] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.event.name if self.event else self.place.name or NIGHT_NAME

    @property
    def date(self) -> datetime.date:
        if self.event:
            return self.event.date
        dates = (record.date for record in (*self.games, *self.byes) if record.date)
        return self.place.date or min(dates, default=timezone.localdate())

    @property
    def season(self) -> str:
        return str(self.event.season or "") if self.event else self.place.season


class ChangedGame(NamedTuple):
    """A stored game that the file has with another score or another player. An import leaves it alone."""

    problem: Problem
    game_id: int


@dataclass
class ImportPlan:
    people: People
    warnings: list[Problem]
    nights: list[ImportedNight] = field(default_factory=list)
    #: How many games and byes the club has already, including those in `changed`.
    repeats: int = 0
    changed: list[ChangedGame] = field(default_factory=list)
    #: How many of the games are stored so far.
    saved: int = 0
    players_added: int = 0

    @property
    def games(self) -> list[GameRecord]:
        return [game for night in self.nights for game in night.games]

    @property
    def byes(self) -> list[ByeRecord]:
        return [bye for night in self.nights for bye in night.byes]

    @property
    def totals(self) -> list[TotalRecord]:
        return [total for night in self.nights for total in night.totals]

    @property
    def new_players(self) -> list[Player]:
        records: list[FileRecord] = [*self.games, *self.byes, *self.totals]
        players = (self.people.players[named] for record in records for named in players_in(record))
        return list({player.uid: player for player in players if not player.pk}.values())
