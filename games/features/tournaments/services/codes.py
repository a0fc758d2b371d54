"""The links behind a tournament's printed QR codes."""

from games.features.common.services import links
from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_event
from games.models import Actor, Event, Link
from games.models.links import LinkQuerySet


def event_link(event: Event) -> Link:
    return links.link_for(Link.Scope.EVENT, event=event)


def table_links(event: Event) -> LinkQuerySet:
    """Those on the event's own signs. The others were handed out by the club's permanent signs."""
    return Link.objects.valid().filter(event=event, scope=Link.Scope.TABLE, parent=None)


def make_table_links(*, event: Event, actor: Actor, tables: int) -> None:
    """Make a link for each of the first `tables` tables that has none. Printed codes keep working."""
    with changing_event(event, actor):
        made = set(table_links(event).values_list("table", flat=True))
        Link.objects.bulk_create(
            Link(scope=Link.Scope.TABLE, event=event, table=table)
            for table in range(1, tables + 1)
            if table not in made
        )


def replace_code(*, event: Event, actor: Actor, table: int | None) -> None:
    """Replace a table's code, or the event's if `table` is None. Phones that used the old one lose access."""
    with changing_event(event, actor):
        scope = Link.Scope.TABLE if table else Link.Scope.EVENT
        old = list(event.links.valid().filter(scope=scope, table=table, parent=None))
        if table and not old:
            raise Refused(f"Table {table} has no code yet. Print the table signs to make one.")
        for link in old:
            links.replace(link)
        log(actor, "code.table-replaced" if table else "code.event-replaced", event, after={"table": table})
