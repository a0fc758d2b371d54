"""A club's permanent table signs and poster. Each hands out a link to whichever tournament is on."""

from games.features.common.services import links
from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_club
from games.features.tournaments.queries.permanent_signs import permanent_links
from games.models import Actor, Club, Event, Link


def make_signs(*, club: Club, actor: Actor, tables: int, address: str) -> None:
    """Make a link for each of the first `tables` tables that has none. Printed codes keep working."""
    with changing_club(club, actor):
        made = set(permanent_links(club).values_list("table", flat=True))
        Link.objects.bulk_create(
            Link(scope=Link.Scope.SIGN, club=club, table=table)
            for table in range(1, tables + 1)
            if table not in made
        )
        Club.objects.filter(pk=club.pk).update(signs_address=address[:300])


def make_poster(*, club: Club, actor: Actor, address: str) -> None:
    with changing_club(club, actor):
        links.link_for(Link.Scope.POSTER, club=club)
        # A new poster must not silence the warning about table signs that carry an old address.
        if not permanent_links(club).filter(scope=Link.Scope.SIGN).exists():
            Club.objects.filter(pk=club.pk).update(signs_address=address[:300])


def replace_sign(*, club: Club, actor: Actor, table: int | None) -> None:
    """Replace a table's code, or the poster's if `table` is None. The old one's phones lose access."""
    with changing_club(club, actor):
        old = permanent_links(club).filter(table=table).first()
        if old is None:
            what = f"Table {table} has no permanent sign" if table else "There is no permanent poster"
            raise Refused(f"{what} yet, so there is nothing to replace.")
        links.replace(old)
        log(actor, "code.sign-replaced" if table else "code.poster-replaced", club, after={"table": table})


def link_to_tournament(sign: Link, event: Event) -> Link:
    """The table's or the event's link that a permanent code hands out. It is revoked with that code."""
    scope = Link.Scope.TABLE if sign.scope == Link.Scope.SIGN else Link.Scope.EVENT
    return links.link_for(scope, parent=sign, event=event, table=sign.table)
