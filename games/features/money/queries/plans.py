"""Which fee a night has."""

from typing import Any

from django.db.models import Q

from games.models import Event, MoneyPlan, Season
from games.standings.fees import USUAL_SHARES, Terms


def plan_for(event: Event) -> MoneyPlan | None:
    """The night's own plan, or else its season's, the season's before that, or the club's."""
    if event.kind == Event.Kind.FIXTURES:
        return None
    # A ladder is no night, so it takes no usual fee.
    applies = Q(pk__in=[]) if event.is_ladder else Q(season=None)
    if event.season_id:
        applies |= Q(season=event.season_id) | Q(season__next_season=event.season_id)
    plans = MoneyPlan.objects.filter(
        Q(event=event) | Q(applies, event=None, since__lte=event.date),
        club=event.club_id,
        terms__isnull=False,
    )
    return max(
        plans,
        key=lambda plan: (bool(plan.event_id), bool(plan.season_id), plan.season_id == event.season_id),
        default=None,
    )


def terms_for(event: Event) -> Terms | None:
    plan = plan_for(event)
    return Terms.from_json(plan.terms) if plan and plan.terms else None


def pot_shares(season: Season) -> tuple[int, ...]:
    """How the season's places share its pot. A season starts with the shares of the one before."""
    plans = MoneyPlan.objects.filter(season__in=[season.pk, season.previous_id], pot_shares__isnull=False)
    shares: dict[int | None, Any] = dict(plans.values_list("season", "pot_shares"))
    return tuple(shares.get(season.pk) or shares.get(season.previous_id) or USUAL_SHARES)
