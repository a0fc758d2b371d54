"""Seasons."""

from django.db import models

from games.models.clubs import Club
from games.rules import limits


class Season(models.Model):
    club = models.ForeignKey(Club, models.CASCADE, related_name="seasons")
    name = models.CharField(max_length=limits.NAME_LENGTH)
    #: Tie-breaks, and what byes, forfeits and substitutes are worth. New events start from these.
    standings_options = models.JSONField(default=dict)
    closed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return f"/seasons/{self.pk}/"
