"""Sharing a club: public or private, the members' link, a table to embed, and results as text."""

from csp.decorators import csp_replace
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from games import access
from games.models import Link, Season
from games.queries.addresses import site_address
from games.queries.event_text import event_text
from games.queries.seasons import season_table
from games.queries.standings import club_table
from games.services import sharing
from games.views.common import form_page


@form_page
@never_cache
def club_sharing(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    if request.method == "POST":
        actor, action = access.actor(request), request.POST.get("action")
        if action in ("public", "private"):
            sharing.set_public(club=club, actor=actor, is_public=action == "public")
            messages.success(request, f"The club is now {action}.")
        elif action == "make":
            sharing.make_members_link(club=club, actor=actor)
        elif action in ("replace", "stop"):
            shown = request.POST.get("shown", "")
            sharing.end_members_link(club=club, actor=actor, shown=shown, renew=action == "replace")
            messages.success(request, "The old link no longer works, even for those who had opened it.")
        return redirect("club-sharing", pk)
    context = {
        "club": club,
        "members": sharing.members_link(club),
        "seasons": club.seasons.order_by("-pk")[:5],
        "site": site_address(request),
    }
    return render(request, "sharing/club.html", context)


@require_safe
@never_cache
def members(request: HttpRequest, token: str) -> HttpResponse:
    link = access.link(token, Link.Scope.MEMBERS)
    access.grant(request, link)
    return redirect("club", link.club_id)


@require_safe
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[arg-type]  # Its hints allow no path argument.
def embed(request: HttpRequest, pk: int) -> HttpResponse:
    """The only page that another site may frame, so it has no form and shows nothing private."""
    club = access.club(request, pk)
    asked = request.GET.get("season", "")
    if not club.is_public or (asked and not access.is_id(asked)):
        raise Http404
    season: Season | None
    if asked:
        season = access.part(club.seasons.all(), int(asked))
    else:
        played = club.seasons.filter(events__games__ending__gt="")
        season = played.order_by("-events__date", "-pk").first()
    table = season_table(season) if season else club_table(club)
    return render(request, "sharing/embed.html", {"club": club, "season": season, "table": table})


@require_safe
def text(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk)
    lines = event_text(event)
    if lines and event.club.is_public:
        lines += ["", site_address(request) + reverse("event-standings", args=[pk])]
    return render(
        request,
        "sharing/text.html",
        {"event": event, "text": "\n".join(lines), "rows": min(len(lines) + 2, 24)},
    )
