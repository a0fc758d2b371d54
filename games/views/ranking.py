"""An organiser's pages for the standings: how they are ranked, and rulings on them."""

from itertools import groupby

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from games import access
from games.forms.standings import AdjustmentForm, CutForm, OptionsForm, OverrideForm, RulingForm
from games.queries.standings import final_table, ranks_teams
from games.services.hands import new_key
from games.services.standings import make_ruling, set_club_options, set_event_options, undo_ruling
from games.standings.cells import ordinal
from games.views.common import refusals

_FORMS: dict[str, type[RulingForm]] = {"adjust": AdjustmentForm, "rank": OverrideForm, "cut": CutForm}


@require_http_methods(["GET", "HEAD", "POST"])
def event_ranking(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    form = OptionsForm(request.POST or None, stored=event.standings_options, teams=ranks_teams(event))
    if form.is_valid():
        set_event_options(event=event, actor=access.actor(request), options=form.options)
        messages.success(request, "The ranking is saved.")
        return redirect("event-standings", pk)
    return render(request, "standings/event_ranking.html", {"event": event, "options_form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def club_ranking(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    form = OptionsForm(request.POST or None, stored=club.standings_options)
    if form.is_valid():
        set_club_options(club=club, actor=access.actor(request), options=form.options)
        messages.success(request, "The ranking is saved.")
        return redirect("club-standings", pk)
    return render(request, "standings/club_ranking.html", {"club": club, "options_form": form})


@require_http_methods(["GET", "HEAD", "POST"])
def event_rulings(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    table, sent = final_table(event), request.POST.get("form", "")
    forms = {name: form(request.POST if name == sent else None, table=table) for name, form in _FORMS.items()}
    if (form := forms.get(sent)) and form.is_valid():
        with refusals(form):
            make_ruling(event=event, actor=access.actor(request), **form.ruling())
            messages.success(request, "Saved, and the standings follow.")
            return redirect("event-rulings" if sent == "cut" else "event-standings", pk)
        # The key may be what was refused, as after the Back button.
        form.data = {**request.POST.dict(), form.add_prefix("key"): new_key()}
    level = groupby((row for row in table.rows if row.tied and not row.placing), lambda row: row.rank or 0)
    context = {
        "event": event,
        "table": table,
        "forms": forms,
        "sent": sent,
        "ties": [(ordinal(rank), [(table.name(row), row.needs_cut) for row in rows]) for rank, rows in level],
        "rulings": event.rulings.select_related("player__merged_into", "team").order_by("-pk"),
    }
    return render(request, "standings/rulings.html", context)


@require_POST
def undo(request: HttpRequest, pk: int, ruling: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    undo_ruling(ruling=access.part(event.rulings.all(), ruling), actor=access.actor(request))
    messages.success(request, "Undone.")
    return redirect("event-rulings", pk)
