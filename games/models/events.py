"""Events, and the stages, rounds and matches that their games are played in."""

import uuid

from django.db import models

from games.models.clubs import Club, HasRules, Team
from games.models.seasons import Season
from games.rules import limits


class Event(models.Model):
    """One night or one tournament."""

    class Kind(models.TextChoices):
        CASUAL = "casual"
        TOURNAMENT = "tournament"
        FIXTURES = "fixtures"

    uid = models.UUIDField(default=uuid.uuid4)
    club = models.ForeignKey(Club, models.CASCADE, related_name="events")
    season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="events")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    date = models.DateField()
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.CASUAL)
    standings_options = models.JSONField(default=dict)
    #: Whether the other side is asked to confirm each result from another phone.
    confirm_results = models.BooleanField(default=False)
    closed_at = models.DateTimeField(null=True)
    #: Rises when a result, the seating or a setting changes, but not with each hand. Boards poll on it.
    version = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["club", "uid"], name="event_uid_once_per_club")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/events/{self.pk}/"


class Stage(HasRules):
    class Format(models.TextChoices):
        CASUAL = "casual", "Casual games"
        ROTATING = "rotating", "Rotating partners"
        MOVE_UP = "move-up", "Winners move up"
        ROUND_ROBIN = "round-robin", "Fixed teams: round robin"
        SWISS = "swiss", "Fixed teams: Swiss"
        KNOCKOUT = "knockout", "Knockout"
        FIXTURES = "fixtures", "League fixtures"

    event = models.ForeignKey(Event, models.CASCADE, related_name="stages")
    number = models.PositiveSmallIntegerField(default=1)
    format = models.CharField(max_length=12, choices=Format, default=Format.CASUAL)
    #: The format's own settings.
    options = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "number"], name="stage_number_once")]


class Round(models.Model):
    stage = models.ForeignKey(Stage, models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    started_at = models.DateTimeField(null=True)
    #: When the clock runs out, if there is one.
    ends_at = models.DateTimeField(null=True)
    #: Once set, each table is asked to end now or finish the hand it has dealt.
    bell_at = models.DateTimeField(null=True)
    #: Once set, hands sent by link are held for the organiser.
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="round_number_once")]


class Match(models.Model):
    """Several games between the same two teams."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="matches")
    #: Its place in a bracket, if it has one.
    code = models.CharField(max_length=20, blank=True)
    home = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    away = models.ForeignKey(Team, models.RESTRICT, related_name="+")
    length = models.PositiveSmallIntegerField(default=1)
    #: Whether it stops once a team has won most of `length`.
    best_of = models.BooleanField(default=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "code"], condition=~models.Q(code=""), name="match_code_once"
            )
        ]
