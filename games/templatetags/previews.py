"""A page's title, and what a chat shows for a link to it."""

from typing import NamedTuple

from django import template
from django.http import HttpRequest
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import escape, format_html

from games.features.common.queries.addresses import links_work_from_home, site_address
from games.features.common.queries.club_look import shown_club
from games.features.common.queries.previews import PREVIEW_HEIGHT, PREVIEW_WIDTH, may_be_chat_app
from games.features.common.queries.publication import published_club
from games.models import Club, Event, Season
from games.rules.regions import long_date

register = template.Library()

_SITE = "Euchre League"


class Preview(NamedTuple):
    title: str
    #: Open Graph's properties, without their "og:".
    tags: dict[str, object]


@register.simple_block_tag(takes_context=True)
def title_and_preview(context: template.Context, content: str) -> Preview:
    """The page's whole title, and the Open Graph tags. A private club's name nothing."""
    request, club = context.get("request"), shown_club.get()
    title: str = format_html("{} · {}", content, _SITE)
    tags: dict[str, object] = {}
    if request and club and club.is_public:
        tags = _public_tags(context, request, club, content)
    elif request and club:
        tags = {"title": _SITE, "description": "Open the link to see this page."}
        if not published_club():
            # With no picture named, an app takes the page's first, which is the club's logo.
            if links_work_from_home(request):
                tags["image"] = site_address(request) + static("icon-192.png")
            if may_be_chat_app(request):
                title = _SITE
    return Preview(title, tags)


def _public_tags(
    context: template.Context, request: HttpRequest, club: Club, title: str
) -> dict[str, object]:
    if escape(club.name) not in title:
        title = format_html("{} · {}", title, club.name)
    tags: dict[str, object] = {
        "title": title,
        "description": f"Results and standings from {club.name}.",
        "type": "website",
    }
    event = context.get("event")
    if request.resolver_match and request.resolver_match.url_name == "sign-up" and isinstance(event, Event):
        day = long_date(event.date, weekday=True)
        tags["description"] = f"{day} is canceled." if event.is_canceled else f"Sign up to play on {day}."
    # A picture needs a whole address, and a published website doesn't know its own.
    if not published_club() and links_work_from_home(request):
        site = site_address(request)
        tags["url"] = site + request.get_full_path()
        tags["image"] = site + _picture(context, club)
        tags["image:width"], tags["image:height"] = PREVIEW_WIDTH, PREVIEW_HEIGHT
    return tags


def _picture(context: template.Context, club: Club) -> str:
    """That of the page's night, or else of its season, or else of the club."""
    event, season = context.get("event"), context.get("season")
    if isinstance(event, Event) and not event.hidden:
        return reverse("event-preview", args=[event.pk])
    if isinstance(season, Season) and season.pk:
        return reverse("season-preview", args=[season.pk])
    return reverse("club-preview", args=[club.pk])
