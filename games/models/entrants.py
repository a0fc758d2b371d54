"""Who takes part in an event, and who sat out."""

from django.db import models

from games.models.clubs import Player, Team
from games.models.events import Event, Round
from games.models.imports import Importable


class Entrant(models.Model):
    """A player or a team checked in to an event. A number that nobody present has is vacant."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="entrants")
    #: The seating is planned by number. Someone who takes over from a leaver gets the leaver's.
    number = models.PositiveSmallIntegerField()
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="+")
    present = models.BooleanField(default=True)
    #: Seated only to complete a table, and never ranked.
    fill_in = models.BooleanField(default=False)
    #: The table that they stay at all night.
    pinned_to = models.PositiveSmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "player"], name="entrant_once"),
            models.UniqueConstraint(fields=["event", "team"], name="team_entrant_once"),
            models.UniqueConstraint(
                fields=["event", "number"], condition=models.Q(present=True), name="number_held_once"
            ),
        ]

    def __str__(self) -> str:
        return str(self.who)

    @property
    def who(self) -> Player | Team:
        who = self.player.resolved if self.player else self.team
        assert who is not None
        return who


class KeptApart(models.Model):
    """Two players who are never to be partners. `one` has the lower id."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="kept_apart")
    one = models.ForeignKey(Entrant, models.CASCADE, related_name="+")
    other = models.ForeignKey(Entrant, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["one", "other"], name="kept_apart_once")]


class Bye(Importable):
    """A round sat out. It is saved when the round begins, and the standings decide what it is worth."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="byes")
    round = models.ForeignKey(Round, models.CASCADE, null=True, related_name="byes")
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="+")
    #: The points written on an imported card. They are used instead of the event's setting for byes.
    award = models.SmallIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["round", "player"], name="player_bye_once"),
            models.UniqueConstraint(fields=["round", "team"], name="team_bye_once"),
        ]
