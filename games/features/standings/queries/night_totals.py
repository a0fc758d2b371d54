"""Results that have no games on record: players' totals for a night, and opening balances."""

from typing import Any, NamedTuple

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from games.features.common.queries.people import PERSON
from games.models import Bye, Event, NightTotal, OpeningBalance, Seat
from games.standings import Options
from games.standings.figures import NightFigures
from games.standings.worth import Worth, total_worth


class OwnNight(NamedTuple):
    total: NightTotal
    #: The total's, with the night's byes if it gives none.
    figures: NightFigures
    #: What the night's standings give for it, with any bonus and byes.
    points: float


def with_their_worth(totals: QuerySet[NightTotal]) -> list[OwnNight]:
    """Each of these totals with what it is worth, newest first."""
    nights = []
    with_byes = totals.annotate(all_byes=Coalesce("byes", _byes_on_record()))
    for total in with_byes.select_related("event").order_by("-event__date", "-pk"):
        options = Options.from_json(total.event.standings_options, teams=bool(total.team_id))
        worth = Worth.from_json(total.event.worth)
        figures = total.figures._replace(byes=total.all_byes)
        points = total_worth(figures, options, worth).points
        if worth:
            # The bonus that it was typed under gives way to the worth, so it is not shown.
            figures = figures._replace(bonus_per_loner=None)
        nights.append(OwnNight(total, figures, points))
    return nights


def _byes_on_record() -> Subquery:
    """How many `Bye` rows a total's player has that night. They count if the total doesn't give its own."""
    person = Coalesce(OuterRef("player__merged_into"), OuterRef("player"))
    byes = Bye.objects.filter(Q(player=person) | Q(player__merged_into=person), event=OuterRef("event"))
    return Subquery(byes.values("event").annotate(count=Count("pk")).values("count"))


def totals_of(event: Event) -> dict[int, NightTotal]:
    """The night's totals, by the id of the player or the team that each counts for."""
    rows = NightTotal.objects.live().filter(event=event).select_related("player__merged_into", "team")
    return {row.who.pk: row for row in rows}


def totaled_twice(**totals: Any) -> QuerySet[NightTotal, tuple[int, int]]:
    """Among the totals that match these filters, the ids of each night and person who has two.

    The database allows one for each name, so only a merge can cause this.
    """
    return _entered_twice(NightTotal.objects.live().filter(team=None, **totals))


def balanced_twice(**balances: Any) -> QuerySet[OpeningBalance, tuple[int, int]]:
    """As `totaled_twice`, for opening balances."""
    return _entered_twice(OpeningBalance.objects.live().filter(**balances))


def _entered_twice(entries: QuerySet[Any]) -> QuerySet[Any, tuple[int, int]]:
    people = entries.values("event", person=PERSON)
    twice: QuerySet[Any] = people.annotate(entries=Count("pk")).filter(entries__gt=1)
    return twice.order_by("event").values_list("event", "person")


def has_totals_or_balances() -> Q:
    """A filter for events."""
    totals = NightTotal.objects.live().filter(event=OuterRef("pk"))
    balances = OpeningBalance.objects.live().filter(event=OuterRef("pk"))
    return Q(Exists(totals)) | Q(Exists(balances))


def teams_with_games(event: Event) -> set[int]:
    """As `players_with_games`, for fixed teams."""
    seats = Seat.objects.filter(game__event=event, game__entries__gt=0, team__isnull=False)
    return set(seats.values_list("team", flat=True).distinct())


def players_with_games(event: Event) -> set[int]:
    """The ids of those who have a game here that has begun. A total would count their points twice."""
    seats = Seat.objects.filter(game__event=event, game__entries__gt=0, fill_in=False)
    return set(seats.values_list(PERSON, flat=True).distinct())
