"""A team league's divisions."""

from django.db import models

from games.models.clubs import Team
from games.models.seasons import Season
from games.rules import limits


class Division(models.Model):
    """Some of a season's teams, with a schedule and standings of their own."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="divisions")
    #: The top division is 1.
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=limits.NAME_LENGTH)
    teams = models.ManyToManyField(Team, related_name="divisions")

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return self.name
