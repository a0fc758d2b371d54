"""Whom a row counts for, in a query."""

from django.db.models.functions import Coalesce

#: `Player.resolved_id` for a row's `player`.
PERSON = Coalesce("player__merged_into", "player")
