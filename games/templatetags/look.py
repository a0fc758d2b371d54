"""The components that need more than a class. `docs/look.md` shows them."""

from functools import cache
from typing import Any

from django import template
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from lucide.templatetags.lucide import lucide

from games.features.common.queries.club_look import color_url, logo_url, shown_club
from games.features.common.queries.colors import light_shades
from games.models import Club

register = template.Library()

_COMPONENTS = "common/layout/components.html"
_MEDALS = {1: "first", 2: "second", 3: "third"}


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    """One of Lucide's icons, drawn in the page. Screen readers skip it, so put words beside it."""
    return mark_safe(lucide(name, **{"class": "icon", "aria-hidden": "true"}))  # type: ignore[arg-type]


@register.inclusion_tag(f"{_COMPONENTS}#win")
def win(label: str = "Won") -> dict[str, Any]:
    return {"label": label}


@register.inclusion_tag(f"{_COMPONENTS}#moved")
def moved(places: int | None) -> dict[str, Any]:
    """Places gained or, below 0, lost."""
    places = places or 0
    return {"places": places, "lost": -places}


@register.inclusion_tag(f"{_COMPONENTS}#place")
def place(rank: int, label: str = "") -> dict[str, Any]:
    """A rank in a disc, which is a medal for the first three. `label` replaces the number, as for a tie."""
    return {"medal": _MEDALS.get(rank), "label": label or rank}


@register.inclusion_tag(f"{_COMPONENTS}#link_row")
def link_row(icon_name: str, title: str, route: str, *args: object, detail: str = "") -> dict[str, Any]:
    """A row of a `.list` that leads to another page."""
    return {"address": reverse(route, args=args), "icon_name": icon_name, "title": title, "detail": detail}


def _shown_club(context: template.Context) -> Club | None:
    """A page that is drawn with no request, such as the scorer, is the same for every club."""
    return shown_club.get() if "request" in context else None


@register.simple_tag(takes_context=True)
def club_logo_url(context: template.Context) -> str:
    """It is empty if the club has no logo."""
    club = _shown_club(context)
    return logo_url(club) if club and club.logo_digest else ""


@register.inclusion_tag(f"{_COMPONENTS}#logo", takes_context=True)
def club_logo(context: template.Context) -> dict[str, Any]:
    """It stands beside the club's name, so it needs no words of its own."""
    return {"address": club_logo_url(context)}


@register.inclusion_tag(f"{_COMPONENTS}#color", takes_context=True)
def club_color(context: template.Context) -> dict[str, Any]:
    """For a page's head."""
    club = _shown_club(context)
    if not (club and club.color):
        return {}
    return {"theme": light_shades(club.color).felt_deep, "styles": color_url(club)}
