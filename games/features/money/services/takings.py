"""Money coming in: entry fees, extras, fines and gifts."""

import uuid
from collections import Counter
from collections.abc import Sequence

from games.features.common.services.base import Refused, log
from games.features.common.services.roster import player_named
from games.features.money.queries.accounts import Books, Payer, heads, resolved
from games.features.money.queries.ledger import undo_key
from games.features.money.services.plans import changing_money
from games.models import Actor, Event, LedgerLine, Player, Team
from games.rules import limits
from games.standings.money import dollars

Kind = LedgerLine.Kind


def _line(kind: str, who: Payer | None, cents: int, item: str = "", pot: str = "") -> LedgerLine:
    player, team = (None, who) if isinstance(who, Team) else (who, None)
    return LedgerLine(kind=kind, player=player, team=team, cents=cents, item=item, pot=pot)


def _write(books: Books, lines: Sequence[LedgerLine], key: str = "") -> None:
    if len(books.lines) + len(lines) > limits.LEDGER_LINES_PER_NIGHT:
        raise Refused(
            f"A night's ledger can have {limits.LEDGER_LINES_PER_NIGHT:,} lines, and this one is full."
        )
    key = key or uuid.uuid4().hex
    for line in lines:
        if line.who and line.who.club_id != books.event.club_id:
            raise Refused(f"{line.who} is not in this club.")
        line.club_id, line.event, line.key = books.event.club_id, books.event, key
    LedgerLine.objects.bulk_create(lines)


def _for_log(who: Payer | None, cents: int) -> dict[str, object]:
    return {"team" if isinstance(who, Team) else "player": who and who.pk, "amount": dollars(cents)}


def _take_fee(books: Books, actor: Actor, who: Payer) -> None:
    account = books.account(who)
    cents = min(books.fee * heads(who) - account.fees_paid[who], account.fee_left)
    _write(books, [_line(Kind.FEE if cents else Kind.TICK, who, cents)])
    account.fees_paid[who] += cents
    log(actor, "money.paid", books.event, after=_for_log(who, cents))


def set_paid(*, event: Event, actor: Actor, who: Payer, paid: bool) -> None:
    """Take their entry fee, or give it back. This neither checks them in nor signs them up."""
    who = resolved(who)
    with changing_money(event, actor) as books:
        account = books.account(who)
        if paid and not books.has_paid(who):
            _take_fee(books, actor, who)
        elif not paid and (account.ticks or account.fee_paid):
            # One of a team gets back their own fee, unless the team paid as one.
            is_own = who != account.who and (who in account.ticks or account.fees_paid[who])
            payers = {who} if is_own else {*account.ticks, *account.fees_paid}
            ticks = [line.pk for line in books.lines if line.kind == Kind.TICK and line.who in payers]
            LedgerLine.objects.filter(pk__in=ticks).delete()
            back = [
                _line(Kind.FEE, one, -cents)
                for one, cents in account.fees_paid.items()
                if cents and one in payers
            ]
            _write(books, back)
            log(actor, "money.unpaid", event, after=_for_log(who, -sum(line.cents for line in back)))


def take_fees(*, event: Event, actor: Actor, players: Sequence[Player], newcomer: str = "") -> None:
    """Take several fees at the door. The `newcomer` is added to the roster if they are not on it."""
    with changing_money(event, actor) as books:
        new = [player_named(club=event.club, actor=actor, name=newcomer)] if newcomer else []
        for player in dict.fromkeys(one.resolved for one in [*players, *new]):
            if not books.has_paid(player):
                _take_fee(books, actor, player)


def settle_up(*, event: Event, actor: Actor, who: Payer, cents: int) -> None:
    """Take all that they owe, or give back what they overpaid. `cents` is the amount that the page showed."""
    with changing_money(event, actor) as books:
        account = books.account(who)
        if account.is_square:
            return
        if account.owes != cents:
            raise Refused(
                f"Nothing was recorded, because what {account.who} owes has changed "
                f"from {dollars(cents)} to {dollars(account.owes)}."
            )
        lines = [_line(Kind.FEE, account.who, account.fee_owed)]
        lines += [_line(Kind.EXTRA, account.who, owed, *item) for item, owed in account.extras_owed.items()]
        _write(books, [line for line in lines if line.cents])
        log(actor, "money.settled", event, after=_for_log(account.who, cents))


def add_extra(
    *, event: Event, actor: Actor, key: str, who: Payer | None, name: str, count: int = 1, paid: bool = True
) -> None:
    """Charge one of the night's extras or fines. With no payer, as at a raffle, it is cash in hand."""
    with changing_money(event, actor) as books:
        if any(line.key == key for line in books.lines):
            return
        extra = next((one for one in (books.terms.extras if books.terms else ()) if one.name == name), None)
        if extra is None:
            raise Refused(f"This night no longer has an extra called {name}.")
        if not (who or paid):
            raise Refused("Say who owes it, or tick that it is paid.")
        kinds = [kind for kind, applies in ((Kind.CHARGE, who), (Kind.EXTRA, paid)) if applies]
        _write(books, [_line(kind, who, extra.cents * count, extra.name, extra.pot) for kind in kinds], key)
        log(actor, "money.extra", event, after=_for_log(who, extra.cents * count) | {"name": name})


def add_gift(*, event: Event, actor: Actor, key: str, name: str, cents: int, pot: str) -> None:
    """Any other money that comes in, such as a donation or a sponsor's prize."""
    with changing_money(event, actor) as books:
        if not any(line.key == key for line in books.lines):
            _write(books, [_line(Kind.EXTRA, None, cents, name, pot)], key)
            log(actor, "money.extra", event, after=_for_log(None, cents) | {"name": name})


def undo_step(*, event: Event, actor: Actor, key: str) -> None:
    """Add the opposite of what one step wrote."""
    with changing_money(event, actor) as books:
        lines = [line for line in books.lines if line.kind not in (Kind.TICK, *LedgerLine.PAYOUT)]
        step = [line for line in lines if line.key == key]
        if not key or not step or any(line.key == undo_key(key) for line in lines):
            return
        opposite = [_line(line.kind, line.who, -line.cents, line.item, line.pot) for line in step]
        totals: Counter[object] = Counter()
        for line in [*lines, *opposite]:
            totals[line.kind, line.who and books.account(line.who).who, line.item, line.pot] += line.cents
        if min(totals.values()) < 0:
            raise Refused("That money has been given back already.")
        _write(books, opposite, undo_key(key))
        log(actor, "money.undone", event)
