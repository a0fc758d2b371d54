"""Casual nights: opening one, and the page behind its QR code."""

from functools import partial

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.features.clubs.forms.casual import GuestForm, StartGameForm
from games.features.clubs.forms.clubs import NightForm
from games.features.clubs.forms.when_and_where import WhenAndWhereForm
from games.features.clubs.queries.nights import games_in_progress, has_totals
from games.features.clubs.queries.shortlist import Shortlist, shortlist
from games.features.clubs.queries.table_sizes import table_choice
from games.features.clubs.services import casual, withdrawals
from games.features.clubs.views.events import NIGHT_SCANNED, page_of_games
from games.features.common import access
from games.features.common.queries.people import PERSON
from games.features.common.queries.versions import LARGEST_ID, linked_event_version
from games.features.common.services.links import link_for
from games.features.common.views.handling import form_page, posted, refusals, whole_number
from games.features.common.views.polling import unchanged
from games.features.scoring.forms.house_rules import RulesForm
from games.models import Event, Game, Link, Player, Seat

_PICKS = ("seat0", "seat1", "seat2", "seat3", "seat4", "seat5", "in_next")


def casual_night(request: HttpRequest, pk: int) -> Event:
    """A casual night, for its organizer."""
    event = access.event(request, pk, change=True)
    if not event.is_freely_seated:
        raise Http404
    return event


def warn_of_double_counting(request: HttpRequest, event: Event) -> None:
    others = Event.objects.filter(season=event.season_id or 0, date=event.date).exclude(pk=event.pk)
    if other := others.first():
        messages.warning(
            request,
            f"This season also has {other} on that date. Each counts as a night, toward qualifying too.",
        )
    if has_totals([event]):
        messages.warning(request, "This night has each player’s total. Its games count on top.")


@never_cache
@form_page
def new_night(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    initial = {"season": request.GET["season"]} if "season" in request.GET else {}
    form = NightForm(posted(request), club=club, initial=initial)
    rules_form = RulesForm(posted(request), current=club.rules)
    where_form = WhenAndWhereForm.for_new_night(posted(request), club)
    if form.is_valid() and where_form.is_valid() and rules_form.is_valid():
        with refusals(form):
            event = casual.open_night(
                club=club,
                actor=access.actor(request),
                season=form.chosen_season,
                rules=rules_form.rules,
                **{name: form.cleaned_data[name] for name in ("key", "name", "date")},
                **where_form.details,
            )
            warn_of_double_counting(request, event)
            return redirect(event)
    context = {"club": club, "form": form, "where_form": where_form, "rules_form": rules_form}
    return render(request, "clubs/casual/new.html", context)


@require_POST
def replace_link(request: HttpRequest, pk: int) -> HttpResponse:
    event = casual_night(request, pk)
    casual.replace_night_link(event=event, actor=access.actor(request))
    messages.success(request, "The night has a new link and QR code. The old ones no longer work.")
    return redirect(event)


@never_cache
@form_page
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    event = casual_night(request, pk)
    if request.method != "POST":
        return render(request, "clubs/casual/withdraw.html", page_of_games(request, event))
    chosen = request.POST.get("out") or request.POST.get("back", "")
    game = access.part(event.games.all(), whole_number(chosen) or 0)
    with refusals(request):
        if "out" in request.POST:
            withdrawals.withdraw_game(game=game, actor=access.actor(request))
            messages.success(request, "That game is taken out, and counts for nothing.")
        else:
            withdrawals.put_game_back(game=game, actor=access.actor(request))
            messages.success(request, "That game is back.")
    return redirect(request.get_full_path())


def picked_players(request: HttpRequest) -> list[int]:
    picks = (whole_number(request.POST.get(name, "")) for name in _PICKS)
    return [pk for pk in picks if pk and pk <= LARGEST_ID]


def only_one_found(request: HttpRequest, names: Shortlist) -> Player | None:
    """The player that a search found. With none or several, a message says what to do."""
    if len(names.found) == 1:
        return names.found[0]
    many = "Several names match. They are listed first."
    messages.info(request, many if names.found else "No name on the roster matches. Try a part of it.")
    return None


def _names(event: Event, also: list[int], find: str = "") -> Shortlist:
    """Those who have played here come first. A retired player shows once asked for by name."""
    seats = Seat.objects.filter(game__event=event)
    here = set(seats.values_list(PERSON, flat=True).distinct())
    names = shortlist(event.club, also=[*here, *also], find=find)
    names.players.sort(key=lambda player: (player not in names.found, player.pk not in here))
    return names


def _to_game(link: Link, game: Game) -> HttpResponse:
    return redirect(f"/games/{link_for(Link.Scope.GAME, game=game, parent=link).token}/")


@never_cache
@form_page
def night(request: HttpRequest, token: str) -> HttpResponse:
    latest = linked_event_version(token, Link.Scope.NIGHT) if "version" in request.GET else None
    if latest and request.GET["version"] == str(latest.version):
        return unchanged()
    link = access.link(token, Link.Scope.NIGHT)
    event = link.event
    assert event is not None
    context: dict[str, object] = {"event": event, "link": link, "playing": games_in_progress(event)}
    if "version" in request.GET:
        refresh = HttpResponse(headers={"HX-Refresh": "true"})
        return refresh if event.is_closed else render(request, "clubs/casual/night.html#playing", context)

    access.grant(request, link)
    request.session[NIGHT_SCANNED] = token
    if request.GET.get("show") == "standings":
        return redirect("event-standings", event.pk)
    on_the_night = request.POST.get("played") == "night"
    context |= {"is_another_day": casual.is_another_day(event), "on_the_night": on_the_night}
    actor = access.actor(request, link)
    table = table_choice(event, event.stages.latest("number").rules, request.GET.get("table", ""))
    make_form = partial(StartGameForm, rules=table.rules, has_one_waiting=table.chosen.has_one_waiting)
    picked, find = picked_players(request), request.POST.get("guest", "") if posted(request, "find") else ""
    names = _names(event, picked, find)
    form = make_form(posted(request), players=names.players)
    guest_form = GuestForm(posted(request, "guest"))
    if posted(request, "find"):
        found = only_one_found(request, names)
        initial = form.picks_with(found) | {"guest": "" if found else find}
        form = make_form(players=names.players, initial=initial)
    elif guest_form.is_valid():
        with refusals(form):
            guest = casual.add_guest(event=event, actor=actor, name=guest_form.cleaned_data["guest"])
            players = _names(event, [*picked, guest.pk]).players
            form = make_form(players=players, initial=form.picks_with(guest))
    elif guest_form.is_bound and not request.POST.get("guest", "").strip():
        messages.info(request, "Type the guest's name, then tap Add.")
        form = make_form(players=form.players, initial=form.picks_with(None))
    elif form.is_valid() and not guest_form.is_bound:
        with refusals(form):
            game = casual.start_game(
                event=event,
                actor=actor,
                players=form.seated,
                on_the_night=on_the_night,
                table=table.rules.table,
                in_next=form.waiting,
            )
            return _to_game(link, game)
    context |= {"form": form, "table": table, "is_partial": names.is_partial}
    return render(request, "clubs/casual/night.html", context)


@never_cache
@require_safe
def open_game(request: HttpRequest, token: str, game_pk: int) -> HttpResponse:
    """Let another phone score a game that is still on. A finished one is only shown."""
    link = access.link(token, Link.Scope.NIGHT)
    game = access.part(Game.objects.filter(event=link.event), game_pk)
    access.grant(request, link)
    with refusals(request):
        return redirect(game) if game.finished else _to_game(link, game)
    return redirect("/")
