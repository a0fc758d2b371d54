"""Seasons."""

from django.db import models

from games.models.clubs import Club, Team
from games.models.imports import Hideable
from games.rules import limits


class Season(Hideable):
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    ranks_teams = models.BooleanField(default=False)
    #: The teams on its fixture list. A season of individuals is open to the club's whole roster.
    teams = models.ManyToManyField(Team, related_name="seasons")
    #: A `standings.season.Scoring`: how its nights add up.
    scoring = models.JSONField(default=dict)
    #: Tie-breaks, and what byes, forfeits and substitutes are worth. New events start from these.
    standings_options = models.JSONField(default=dict)
    previous = models.OneToOneField("self", models.SET_NULL, null=True, related_name="next_season")
    closed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/seasons/{self.pk}/"
