"""The mark that a page carries while something in its event or season is unsettled."""

from typing import Any

from django import template

from games.features.scoring.queries.unsettled import unsettled
from games.models import Event, Season

register = template.Library()


@register.inclusion_tag("scoring/unsettled_mark.html", takes_context=True)
def unsettled_mark(context: template.RequestContext, event: Event) -> dict[str, Any]:
    """One line, for a page on which things get settled. It goes once they all are."""
    return {"count": len(unsettled(event)), "event": event, "address": context.request.get_full_path()}


@register.inclusion_tag("scoring/unsettled.html", takes_context=True)
def unsettled_notice(
    context: template.RequestContext, owner: Event | Season, unless: str = ""
) -> dict[str, Any]:
    """`unless` names the routes that change as they are watched, and so show it in their live part."""
    match = context.request.resolver_match
    is_wanted = not (match and match.url_name in unless.split())
    return {"items": unsettled(owner) if is_wanted else [], "can_settle": owner.club.is_organiser}
