"""Short ways to set a fee, take it and pay out."""

from games.features.clubs.services.events import close_event
from games.features.money.queries.accounts import Books
from games.features.money.queries.winnings import winnings
from games.features.money.services.payouts import pay_out_night
from games.features.money.services.plans import set_terms
from games.features.money.services.takings import settle_up
from games.models import Event
from games.standings.fees import Terms
from tests.factories import ORGANISER


def set_fee(event, fee=500, scope="night", **terms):
    set_terms(event=event, actor=ORGANISER, terms=Terms(fee, **terms), scope=scope)


def fresh(event):
    return Event.objects.get(pk=event.pk)


def books(event):
    return Books(fresh(event))


def collect(event):
    for account in books(event).accounts:
        settle_up(event=event, actor=ORGANISER, who=account.who, cents=account.owes)


def pay_out(event):
    close_event(event=event, actor=ORGANISER)
    pay_out_night(event=event, actor=ORGANISER)


def won(period):
    period = type(period).objects.get(pk=period.pk)
    return {str(one.who): one.cents for one in winnings(period)}
