"""Setting the fee, and the lock under which a night's money changes."""

from collections.abc import Iterator
from contextlib import contextmanager

from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_club, changing_event, changing_season
from games.features.common.services.seen import Shown, check_unchanged
from games.features.money.queries.accounts import Books
from games.features.money.queries.plans import terms_for
from games.models import Actor, Club, Event, LedgerLine, MoneyPlan, Season
from games.standings.fees import Terms

NIGHT, SEASON, CLUB = "night", "season", "club"


@contextmanager
def changing_money(event: Event, actor: Actor) -> Iterator[Books]:
    """The club's lock guards the pots that nights share. A closed night's money can still change."""
    with changing_club(event.club, actor), changing_event(event, actor) as event:
        if event.kind == Event.Kind.FIXTURES:
            raise Refused("Money is kept for tournaments and casual nights.")
        if terms := terms_for(event):
            _keep(event, terms)
        yield Books(event)


def _keep(event: Event, terms: Terms) -> None:
    """Give the night its own copy, so that a later change to the usual fee leaves it alone."""
    MoneyPlan.objects.update_or_create(
        club_id=event.club_id, event=event, defaults={"terms": terms.as_json()}
    )
    if terms.fee:
        ticks = event.ledger.filter(kind=LedgerLine.Kind.TICK)
        ticks.filter(team=None).update(kind=LedgerLine.Kind.FEE, cents=terms.fee)
        ticks.update(kind=LedgerLine.Kind.FEE, cents=2 * terms.fee)


def set_terms(
    *, event: Event, actor: Actor, terms: Terms, scope: str = NIGHT, saw: Shown | None = None
) -> None:
    """Set the night's fee. With a wider `scope`, later nights that have taken no money get it too."""
    if min(terms.fee, *terms.cuts.values(), 0) < 0 or sum(terms.cuts.values()) > terms.fee:
        raise Refused("The parts come to more than the entry fee.")
    with changing_money(event, actor) as books:
        event = books.event
        check_unchanged(saw, (books.terms or Terms()).described(), terms.described())
        _keep(event, terms)
        if scope != NIGHT:
            season = event.season if scope == SEASON else None
            plan, _ = MoneyPlan.objects.get_or_create(club=event.club, season=season, event=None)
            plan.terms = terms.as_json()
            plan.since = min(plan.since or event.date, event.date)
            plan.save()
            if not season and event.season_id:
                # The season's own terms would hide the club's from its later nights.
                MoneyPlan.objects.filter(season=event.season_id).update(terms=None)
        Club.objects.filter(pk=event.club_id).update(keeps_money=True)
        log(actor, "money.terms", event, after={"fee": terms.fee})


def set_pot_shares(*, season: Season, actor: Actor, shares: tuple[int, ...]) -> None:
    with changing_season(season, actor) as season:
        MoneyPlan.objects.update_or_create(club=season.club, season=season, defaults={"pot_shares": shares})
        log(actor, "money.pot-shares", season.club, after={"season": season.pk, "shares": shares})
