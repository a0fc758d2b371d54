"""An event's own page and its settings."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import BooleanField, ExpressionWrapper, F, Q
from django.forms import HiddenInput
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from games.features.clubs.forms.clubs import EventForm
from games.features.clubs.forms.when_and_where import WhenAndWhereForm
from games.features.clubs.queries import nights
from games.features.clubs.services import canceling, events
from games.features.clubs.services.clashes import Clash
from games.features.clubs.services.later_rules import use_rules_later
from games.features.common import access
from games.features.common.queries.versions import hands_version
from games.features.common.services.links import link_for
from games.features.common.views.handling import form_page, posted, refusals
from games.features.common.views.polling import stamp_of, unchanged
from games.features.scoring.forms.house_rules import RulesForm
from games.features.scoring.queries.unsettled import unsettled
from games.features.scoring.services.settled import StillOpen, mark_of
from games.models import Event, Game, Link
from games.rules.english import counted

GAMES_A_PAGE = 60
#: The session's key for the night link that this phone last opened, so that it can find its way back.
NIGHT_SCANNED = "night"


def page_of_games(request: HttpRequest, event: Event) -> dict[str, Any]:
    """The newest games first, with those still being played at the top."""
    order: list[Any] = [F("finished_at").desc(nulls_first=True), "-pk"]
    if event.is_ladder:
        order = [ExpressionWrapper(Q(ending=""), BooleanField()).desc(), "-date", *order]
    games = event.games.order_by(*order)
    # An index holds all that the order needs, so a ladder's large rows are read only for this page.
    page = Paginator(games.values("pk"), GAMES_A_PAGE).get_page(request.GET.get("page"))
    shown = Game.objects.filter(pk__in=page.object_list).order_by(*order)
    return {"event": event, "page": page, "lines": nights.game_lines(shown)}


def _canceled_page(request: HttpRequest, event: Event, clash: Clash | None = None) -> HttpResponse:
    waiting = unsettled(event) if event.club.is_organizer else []
    return render(request, "clubs/canceled.html", {"event": event, "waiting": waiting, "clash": clash})


@never_cache
@require_safe
def event(request: HttpRequest, pk: int) -> HttpResponse:
    version = stamp_of("night", pk, hands_version(pk))
    if request.GET.get("version") == version:
        return unchanged()
    event = access.event(request, pk)
    is_organizer = event.club.is_organizer
    if event.is_canceled and "version" in request.GET:
        return HttpResponseClientRefresh()
    if event.is_canceled:
        return _canceled_page(request, event)
    if event.kind == Event.Kind.TOURNAMENT:
        return redirect("desk" if is_organizer else "event-standings", pk)
    if event.kind == Event.Kind.FIXTURES and event.season_id and event.club.is_readable:
        return redirect("season-events", event.season_id)

    context: dict[str, Any] = page_of_games(request, event) | {"version": version}
    context["lines"].sort(key=lambda line: line.is_withdrawn)
    context["has_totals"] = not context["lines"] and nights.has_totals([event])
    if is_organizer:
        to_check = event.games.filter(nights.NEEDS_CHECKING).order_by("pk")
        context["to_check"] = nights.game_lines(to_check[:GAMES_A_PAGE])
    if "version" in request.GET:
        return render(request, "clubs/casual/event.html#games", context)
    if is_organizer and event.is_freely_seated:
        context["link"] = link_for(Link.Scope.NIGHT, event=event)
        context["is_standing_code"] = not event.season_id and any(
            line.game.date > event.date and line.game.set_by == Game.SetBy.LINK for line in context["lines"]
        )
    elif token := request.session.get(NIGHT_SCANNED):
        context["scanned"] = Link.objects.valid().filter(event=event, token=token).first()
    return render(request, "clubs/casual/event.html", context)


@form_page
def event_settings(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    now = {name: getattr(event, name) for name in ("name", "date", "confirm_results")}
    form = EventForm(
        posted(request), club=event.club, season=event.season_id, initial={**now, "season": event.season_id}
    )
    if event.kind == Event.Kind.FIXTURES and "season" in form.fields:
        form.fields["season"].disabled = True
    if event.is_ladder:
        form.fields["date"].disabled, form.fields["date"].widget = True, HiddenInput()
        form.fields.pop("season", None)
    rules = event.stages.latest("number").rules
    seats = None if event.is_freely_seated else rules.seats
    rules_form = RulesForm(posted(request), current=rules, seats=seats, for_ladder=event.is_ladder)
    where_form = WhenAndWhereForm.for_night(posted(request), event)
    clash = None
    if form.is_valid() and where_form.is_valid() and rules_form.is_valid():
        with refusals(form):
            try:
                events.update_event(
                    event=event,
                    actor=access.actor(request),
                    season=form.chosen_season,
                    rules=rules_form.rules,
                    despite=request.POST.get("despite", ""),
                    **{name: form.cleaned_data[name] for name in now},
                    **where_form.details,
                )
            except Clash as refusal:
                clash = refusal
                raise
            news = "Saved."
            if "later" in request.POST:
                changed = use_rules_later(event=event, actor=access.actor(request))
                news += f" These rules also hold for {counted(changed, 'later night')}."
            messages.success(request, news)
            return redirect("event-settings", pk)
    can_delete = not events.has_scores(event)
    context = {
        "event": event,
        "form": form,
        "clash": clash,
        "where_form": where_form,
        "rules_form": rules_form,
        "can_delete": can_delete,
        "can_cancel": not event.is_canceled and not canceling.reason_not_to_cancel(event),
    }
    return render(request, "clubs/event_settings.html", context)


@require_POST
def close(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    try:
        events.close_event(event=event, actor=access.actor(request), despite=request.POST.get("despite", ""))
    except StillOpen as question:
        context = {"event": event, "items": question.items, "despite": mark_of(question.items)}
        return render(request, "clubs/close_event.html", context)
    messages.success(request, f"{event} is closed. You can still correct any game.")
    if "pay-out" in request.GET:
        return redirect(reverse("event-money", args=[pk], fragment="payout"))
    return redirect(event)


@form_page
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    if request.method == "POST":
        with refusals(request):
            canceling.cancel_event(event=event, actor=access.actor(request))
        return redirect(event)
    if event.is_canceled:
        return redirect(event)
    context = {
        "event": event,
        "obstacle": canceling.reason_not_to_cancel(event),
        "signed_up": event.sign_ups.count(),
    }
    return render(request, "clubs/cancel_event.html", context)


@require_POST
def reopen(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    actor = access.actor(request)
    if not event.is_canceled:
        events.reopen_event(event=event, actor=actor)
        messages.success(request, f"{event} is open again.")
        return redirect(event)
    try:
        canceling.undo_cancellation(event=event, actor=actor, despite=request.POST.get("despite", ""))
    except Clash as clash:
        return _canceled_page(request, event, clash)
    messages.success(request, f"{event} is on again.")
    return redirect(event)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    event = access.event(request, pk, change=True)
    with refusals(request):
        events.delete_event(event=event, actor=access.actor(request))
        messages.success(request, f"{event} is deleted.")
        return redirect(event.club)
    return redirect("event-settings", pk)
