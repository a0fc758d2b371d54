"""Sharing a club: public or private, and the members' link."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.features.clubs.services import sharing
from games.features.common import access
from games.features.common.queries.addresses import site_address
from games.features.common.views.handling import form_page
from games.models import Link


@form_page
@never_cache
def club_sharing(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    if request.method == "POST":
        actor, action = access.actor(request), request.POST.get("action")
        if action in ("public", "private"):
            sharing.set_public(club=club, actor=actor, is_public=action == "public")
            messages.success(request, f"The club is now {action}.")
        elif action == "codes":
            sharing.replace_public_codes(club=club, actor=actor)
            messages.success(
                request, "The old codes no longer work. Print new ones for any event still to play."
            )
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
        "with_old_codes": club.events.filter(
            pk__in=sharing.codes_from_public_days(club).values("event")
        ).count(),
        "seasons": club.seasons.order_by("-pk")[:5],
        "site": site_address(request),
    }
    return render(request, "clubs/sharing/club.html", context)


@require_safe
@never_cache
def members(request: HttpRequest, token: str) -> HttpResponse:
    link = access.link(token, Link.Scope.MEMBERS)
    access.grant(request, link)
    return redirect("club", link.club_id)
