"""Entry fees, and the record of cash."""

from django.db import models
from django.utils import timezone

from games.models.clubs import Club, Player, Team
from games.models.events import Event
from games.models.seasons import Season
from games.rules import limits


class MoneyPlan(models.Model):
    """The fee and its split for one night, for a season's nights or, with neither, for the club's."""

    club = models.ForeignKey(Club, models.CASCADE, related_name="money_plans")
    season = models.OneToOneField(Season, models.CASCADE, null=True, related_name="+")
    event = models.OneToOneField(Event, models.CASCADE, null=True, related_name="+")
    #: A `standings.fees.Terms`. It is null for a season that has only set its `pot_shares`.
    terms = models.JSONField(null=True)
    #: Nights before this day don't take these terms.
    since = models.DateField(null=True)
    #: How a season's places share its pot.
    pot_shares = models.JSONField(null=True)


class LedgerLine(models.Model):
    """One amount. It is never changed: a mistake is put right by another line, which may be negative."""

    class Kind(models.TextChoices):
        #: Paid, on a night with no fee set. It becomes a fee when the night gets one.
        TICK = "tick", "Marked as paid"
        FEE = "fee", "Entry fee"
        #: An extra or a fine that is owed. No cash moves.
        CHARGE = "charge", "Charged"
        EXTRA = "extra", "Paid in"
        PRIZE = "prize", "Prize"
        HOUSE = "house", "Handed over"
        #: Put by for later or, if negative, taken from what was put by.
        POT = "pot", "Kept in a pot"

    CASH_IN = (Kind.FEE, Kind.EXTRA)
    CASH_OUT = (Kind.PRIZE, Kind.HOUSE)
    PAYOUT = (*CASH_OUT, Kind.POT)

    club = models.ForeignKey(Club, models.CASCADE, related_name="ledger")
    #: Null for a season's own payout.
    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="ledger")
    #: The season that is paying out, or whose pot this is. Other lines follow their night.
    season = models.ForeignKey(Season, models.SET_NULL, null=True, related_name="ledger")
    kind = models.CharField(max_length=8, choices=Kind)
    #: A key of `standings.fees.POTS`. A fee has none, because it is split.
    pot = models.CharField(max_length=12, blank=True)
    #: The name of an extra or a fine.
    item = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="+")
    cents = models.BigIntegerField()
    #: Shared by the lines of one step, so that a form sent twice counts once and the step can be undone.
    key = models.CharField(max_length=64, blank=True)
    at = models.DateTimeField(default=timezone.now)

    @property
    def who(self) -> Player | Team | None:
        return self.player.resolved if self.player else self.team
