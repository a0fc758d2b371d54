"""Bringing a game that was played elsewhere into a night: as a final score, or by filing a quick game."""

from urllib.parse import urlencode

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache

from games.features.clubs.forms.casual import PastGameForm
from games.features.clubs.forms.filing import FilingForm
from games.features.clubs.queries.nights import game_lines
from games.features.clubs.services import casual
from games.features.clubs.services.filing import file_games
from games.features.clubs.views.casual import casual_night
from games.features.common import access
from games.features.common.queries.roster import Roster
from games.features.common.services.roster import player_named
from games.features.common.views.handling import form_page, posted, refusals
from games.models import Actor, Club, Event, Game, Player, Seat
from games.rules import words
from games.rules.english import counted


@never_cache
@form_page
def club_score(request: HttpRequest, pk: int) -> HttpResponse:
    return _final_score(request, access.club(request, pk, change=True), None)


@never_cache
@form_page
def event_score(request: HttpRequest, pk: int) -> HttpResponse:
    event = casual_night(request, pk)
    return _final_score(request, event.club, event)


def _final_score(request: HttpRequest, club: Club, event: Event | None) -> HttpResponse:
    actor, rules = access.actor(request), event.stages.latest("number").rules if event else club.rules
    initial: dict[str, object] = {"date": min(event.date, timezone.localdate())} if event else {}
    initial |= {name: request.GET[name] for name in ("date", "season") if name in request.GET}
    # Old scores may well name someone who has since retired.
    players = sorted(Roster(club).players(retired=True), key=lambda player: player.retired)
    form = PastGameForm(
        posted(request), seasons_of=None if event else club, rules=rules, players=players, initial=initial
    )
    if form.is_valid() and form.score_form.is_valid():
        key, date, season = form.cleaned_data["key"], form.cleaned_data["date"], form.chosen_season
        hand = form.score_form.hand
        with refusals(form):
            night = event or casual.night_on(club=club, actor=actor, date=date, season=season)
            game = casual.enter_final_score(
                event=night, actor=actor, key=key, players=form.seated, hand=hand, rules=rules, date=date
            )
            names = [str(player) for player in form.seated]
            messages.success(request, f"Saved in {night}. {words.sentence(game.rules, hand, names)}")
            if posted(request, "another"):
                kept = {"date": date} if event else {"date": date, "season": season.pk if season else ""}
                return redirect(f"{request.path}?{urlencode(kept)}")
            return redirect(night)
    context = {"club": club, "event": event, "form": form, "score_form": form.score_form}
    return render(request, "clubs/casual/score.html", context)


@never_cache
@form_page
def file_game(request: HttpRequest, ref: str) -> HttpResponse:
    game = access.game(request, ref, change=True).game
    clubs = list(access.organiser(request).clubs.order_by("name"))
    if game.club_id:
        messages.info(request, "This game is already in a club's night.")
        return redirect(f"/games/{ref}/")
    context: dict[str, object] = {"ref": ref, "clubs": clubs}
    asked = request.GET.get("club", "")
    if not access.is_id(asked) and len(clubs) != 1:
        return render(request, "clubs/casual/file.html", context)

    club = access.club(request, int(asked) if access.is_id(asked) else clubs[0].pk, change=True)
    evening = list(Game.objects.filter(evening=game.evening, club=None).order_by("pk"))
    games = [game] if request.GET.get("games") == "one" else evening
    seats = Seat.objects.filter(game__in=games).select_related("player", "stands_in_for")
    sat = (p for seat in seats.order_by("game", "number") for p in (seat.player, seat.stands_in_for) if p)
    form = FilingForm(posted(request), club=club, quick_players=list(dict.fromkeys(sat)), date=games[0].date)
    if form.is_valid():
        with refusals(form):
            event = _file(form, club, access.actor(request), games)
            messages.success(request, f"Filed {counted(len(games), 'game')} into this night.")
            return redirect(event)
    context |= {"club": club, "form": form, "lines": game_lines(games), "evening_size": len(evening)}
    return render(request, "clubs/casual/file.html", context)


@transaction.atomic
def _file(form: FilingForm, club: Club, actor: Actor, games: list[Game]) -> Event:
    """One transaction, so that a refusal leaves no new night or player behind."""
    players: dict[int, Player] = {}
    for quick in form.quick_players:
        choice = form.choice_for(quick)
        players[quick.pk] = (
            choice if isinstance(choice, Player) else player_named(club=club, actor=actor, name=choice)
        )
    event = form.nights.get(form.cleaned_data["night"]) or casual.open_night(
        club=club,
        actor=actor,
        season=form.chosen_season,
        rules=games[0].rules,
        **{name: form.cleaned_data[name] for name in ("key", "name", "date")},
    )
    file_games(event=event, actor=actor, games=games, players=players)
    return event
