"""Typing each player's total for a night, in place of its games."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.features.clubs.forms.night_totals import TotalsForm
from games.features.clubs.services.night_totals import NightTotal, set_night_totals, why_no_totals
from games.features.common import access
from games.features.common.queries.roster import Roster
from games.features.common.services.roster import player_named
from games.features.common.views.handling import form_page, posted, refusals
from games.features.standings.queries.night_totals import players_with_games, totals_of
from games.models import Actor, Event


@never_cache
@form_page
def night_totals(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    if reason := why_no_totals(event):
        return render(request, "clubs/night_totals.html", {"event": event, "reason": reason})
    kept, with_games = totals_of(event), players_with_games(event)
    entrants = event.entrants.filter(player__isnull=False, fill_in=False).order_by("number")
    checked_in, roster = list(entrants.values_list("player", flat=True)), Roster(event.club)
    expected = (roster.resolve(roster.by_id[one]) for one in checked_in)
    form = TotalsForm(
        posted(request),
        roster=roster,
        totals={one: NightTotal.of(kept[one.pk]) for one in roster.players(retired=True) if one.pk in kept},
        expected=[player for player in expected if player.pk not in with_games],
        with_games=with_games,
    )
    if form.is_valid():
        with refusals(form):
            _save(form, event, access.actor(request))
            messages.success(request, "The totals are saved." if form.changes else "No total was changed.")
            return redirect("event-standings", pk)
    context: dict[str, object] = {"event": event, "form": form, "players": roster.players()}
    # A phone's number pad has no minus, and only bid euchre has totals below 0.
    context["has_minus"] = event.stages.latest("number").rules.is_bid
    return render(request, "clubs/night_totals.html", context)


@transaction.atomic
def _save(form: TotalsForm, event: Event, actor: Actor) -> None:
    """One transaction, so that a refusal leaves no new player behind."""
    totals = {
        player_named(club=event.club, actor=actor, name=who) if isinstance(who, str) else who: total
        for who, total in form.changes
    }
    set_night_totals(event=event, actor=actor, totals=totals, saw=form.saw or {})
