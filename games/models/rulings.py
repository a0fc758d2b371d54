"""What an organiser decides about an event's standings, or a season's table."""

from django.db import models
from django.utils import timezone

from games.models.clubs import Player, Team
from games.models.events import Event
from games.models.imports import Importable
from games.models.seasons import Season
from games.rules import limits
from games.standings import Adjustment
from games.standings.criteria import CARDS


class Ruling(Importable):
    """An adjustment, a rank, a card cut, a night's total or an opening balance. Undoing one keeps the row."""

    class Kind(models.TextChoices):
        POINTS = "points"
        WINS = "wins"
        RANK = "rank"
        CUT = "cut"
        #: A whole night's points, with no record of the games.
        TOTAL = "total"
        #: What a player had before the club's records begin. It is no night attended.
        OPENING = "opening"
        #: The place won in a night's knockout.
        PLACE = "place"
        #: Games lost when both teams forfeited a match.
        FORFEITS = "forfeits"
        #: A team that was struck out, or a player who only filled in.
        UNRANKED = "unranked"

    WITHOUT_GAMES = (Kind.TOTAL, Kind.OPENING)
    #: Only an import makes these. They stand for a bracket, a schedule or a check-in that it doesn't bring.
    CARRIED_OVER = (Kind.PLACE, Kind.FORFEITS, Kind.UNRANKED)

    event = models.ForeignKey(Event, models.CASCADE, null=True, related_name="rulings")
    #: Set instead of `event` when the ruling is a rank or a cut in the season's own table.
    season = models.ForeignKey(Season, models.CASCADE, null=True, related_name="rulings")
    #: The form's key, so that a form sent twice makes only one ruling.
    key = models.CharField(max_length=64)
    kind = models.CharField(max_length=8, choices=Kind)
    player = models.ForeignKey(Player, models.RESTRICT, null=True, related_name="+")
    team = models.ForeignKey(Team, models.RESTRICT, null=True, related_name="+")
    #: The points or wins added, the rank or place, the games forfeited, or the card (2 to 14).
    value = models.IntegerField()
    #: What else is known of a total ("wins", "loners") or a balance (those, "played", "losses", "against").
    counts = models.JSONField(default=dict)
    reason = models.CharField(max_length=limits.REASON_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    undone_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "key"], name="ruling_key_once"),
            models.UniqueConstraint(fields=["season", "key"], name="season_ruling_key_once"),
            models.CheckConstraint(
                condition=models.Q(event=None) ^ models.Q(season=None), name="ruling_has_one_table"
            ),
            models.CheckConstraint(
                condition=models.Q(player=None) ^ models.Q(team=None), name="ruling_has_one_subject"
            ),
            models.CheckConstraint(
                condition=models.Q(kind__in=["cut", "total", "opening"]) | ~models.Q(reason=""),
                name="ruling_has_reason",
            ),
        ]

    def __str__(self) -> str:
        if self.kind == self.Kind.CUT:
            return f"Cut the cards: {CARDS[self.value]}"
        if self.kind == self.Kind.TOTAL:
            return f"The night's total, with no games on record: {self.figures}"
        if self.kind == self.Kind.OPENING:
            return f"Opening balance: {self.figures}"
        if self.kind == self.Kind.RANK:
            return f"Rank set to {self.value}: {self.reason}"
        if self.kind in self.CARRIED_OVER:
            return self.reason if self.kind == self.Kind.UNRANKED else f"{self.reason}: {self.value}"
        return str(Adjustment(self.value, self.kind, self.reason))

    @property
    def figures(self) -> str:
        """A total or a balance in words, such as "52" or "52 (wins 3, loners 1)"."""
        counts = ", ".join(f"{name} {count}" for name, count in sorted(self.counts.items(), reverse=True))
        return f"{self.value} ({counts})" if counts else str(self.value)
