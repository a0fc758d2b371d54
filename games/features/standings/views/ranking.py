"""An organiser's pages for the standings: how they are ranked, and rulings on them."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.features.common import access
from games.features.common.views.handling import form_page, posted, refusals
from games.features.scoring.services.hands import new_key
from games.features.standings.forms import AdjustmentForm, CutForm, OptionsForm, OverrideForm, RulingForm
from games.features.standings.queries.tables import final_table, ranks_teams
from games.features.standings.services import make_ruling, set_club_options, set_event_options, undo_ruling
from games.models import Event, Ruling, Season
from games.rules.english import ordinal
from games.standings import Row, Table

RULING_FORMS: dict[str, type[RulingForm]] = {"adjust": AdjustmentForm, "rank": OverrideForm, "cut": CutForm}


@form_page
def event_ranking(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    if event.is_ladder:
        return redirect("event-ladder", pk)
    form = OptionsForm(posted(request), stored=event.standings_options, teams=ranks_teams(event))
    if form.is_valid():
        set_event_options(event=event, actor=access.actor(request), options=form.options)
        messages.success(request, "The ranking is saved.")
        return redirect("event-standings", pk)
    return render(request, "standings/event_ranking.html", {"event": event, "options_form": form})


@form_page
def club_ranking(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    form = OptionsForm(posted(request), stored=club.standings_options)
    if form.is_valid():
        set_club_options(club=club, actor=access.actor(request), options=form.options)
        messages.success(request, "The ranking is saved.")
        return redirect("club-standings", pk)
    return render(request, "standings/club_ranking.html", {"club": club, "options_form": form})


@form_page
def event_rulings(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    if event.is_ladder:
        return redirect("event-ladder", pk)
    context = {
        "event": event,
        "layout": "common/layout/event.html",
        "back": reverse("event-standings", args=[pk]),
    }
    return rulings_page(
        request, event, final_table(event), RULING_FORMS, partial(make_ruling, event=event), context
    )


def rulings_page(
    request: HttpRequest,
    owner: Event | Season,
    table: Table,
    kinds: dict[str, type[RulingForm]],
    rule: Callable[..., Ruling],
    context: dict[str, Any],
    divisions: Mapping[int, str] | None = None,
) -> HttpResponse:
    """`divisions` names each team's, if there are any. Equal ranks in two divisions are no tie."""
    sent = request.POST.get("form", "")
    forms = {name: form(request.POST if name == sent else None, table=table) for name, form in kinds.items()}
    if (form := forms.get(sent)) and form.is_valid():
        with refusals(form):
            rule(actor=access.actor(request), **form.ruling())
            messages.success(request, "Saved, and the standings follow.")
            return redirect(request.path if sent == "cut" else context["back"])
        # The form gets a new key, since a used one (as after the Back button) would be refused again.
        form.data = {**request.POST.dict(), form.add_prefix("key"): new_key()}

    def place(row: Row) -> str:
        division = (divisions or {}).get(row.competitor)
        return ordinal(row.rank or 0) + (f" in {division}" if division else "")

    level = groupby((row for row in table.rows if row.tied and not row.placing), place)
    context |= {
        "owner": owner,
        "table": table,
        "forms": forms,
        "sent": sent,
        "ties": [(where, [(table.name(row), row.needs_cut) for row in rows]) for where, rows in level],
        "rulings": owner.rulings.select_related("player__merged_into", "team").order_by("-pk"),
    }
    return render(request, "standings/rulings.html", context)


@require_POST
def undo(request: HttpRequest, pk: int, ruling: int) -> HttpResponse:
    undo_and_report(request, access.event(request, pk, change=True), ruling)
    return redirect("event-rulings", pk)


def undo_and_report(request: HttpRequest, owner: Event | Season, ruling: int) -> None:
    with refusals(request):
        undo_ruling(ruling=access.part(owner.rulings.all(), ruling), actor=access.actor(request))
        messages.success(request, "Undone.")
