"""One fixture, for its two teams and for the club, and a team's own page of fixtures."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.features.clubs.services.clashes import Clash
from games.features.clubs.services.sharing import calendar_link
from games.features.common import access
from games.features.common.queries.roster import Roster
from games.features.common.services.links import link_for
from games.features.common.services.roster import player_named
from games.features.common.views.handling import form_page, number_in, posted, refusals
from games.features.leagues.forms.fixtures import PairsForm
from games.features.leagues.forms.schedules import MoveMatchForm
from games.features.leagues.queries.fixtures import fixtures_of, load_state, load_states, up_next, who_sat
from games.features.leagues.queries.nights import rests_of
from games.features.leagues.queries.playoffs import playoffs_of
from games.features.leagues.queries.seasons import season_table
from games.features.leagues.services import fixture_games, forfeits
from games.features.leagues.services.moves import move_match
from games.features.leagues.views import extra_matches
from games.features.scoring.queries.forfeits import is_time_to_claim
from games.features.scoring.queries.games import load_sheet
from games.models import Actor, Fixture, Game, Link
from games.rules.english import place_text


@require_safe
@never_cache
def team_fixtures(request: HttpRequest, token: str) -> HttpResponse:
    link = access.link(token, Link.Scope.TEAM)
    assert link.season is not None
    states = load_states(fixtures_of(link.season, link.team))
    table = season_table(link.season, so_far=True)
    context = {
        "link": link,
        "season": link.season,
        "states": states,
        "up_next": None if link.season.closed_at else up_next(states),
        "rests": rests_of(link.season, link.team) if link.team else [],
        "playoffs": playoffs_of(link.season, link.team),
        "table": table,
        "calendar": calendar_link(link.season, link),
    }
    for part in table.parts:
        for row in part.ranked:
            if row.competitor == link.team_id and row.rank:
                context["own_place"] = f"{place_text(row.rank, row.tied)} of {len(part.lines)}"
    return render(request, "leagues/fixtures/team.html", context)


def link_and_fixture(request: HttpRequest, token: str, fixture_pk: int) -> tuple[Link, Fixture]:
    link = access.link(token, Link.Scope.TEAM)
    access.grant(request, link)
    return link, access.part(fixtures_of(link.season, link.team), fixture_pk)


@form_page
@never_cache
def team_fixture(request: HttpRequest, token: str, fixture_pk: int) -> HttpResponse:
    link, fixture = link_and_fixture(request, token, fixture_pk)
    actor = access.actor(request, link)
    return _page(request, fixture, actor, {"link": link, "season": link.season, "club": link.club})


@require_safe
def team_game(request: HttpRequest, token: str, fixture_pk: int, game_pk: int) -> HttpResponse:
    link, fixture = link_and_fixture(request, token, fixture_pk)
    game = access.part(fixture.match.games.all(), game_pk)
    with refusals(request):
        return to_game(game, link)
    raise Http404


@form_page
@never_cache
def fixture(request: HttpRequest, pk: int) -> HttpResponse:
    # A reader's page needs no more of it, since `_page` reads it again with its games.
    found = access.part(Fixture.objects.only("event"), pk)
    event = access.event(request, found.event_id, change=request.method == "POST")
    context: dict[str, Any] = {"season": event.season, "club": event.club}
    if not event.club.is_organizer:
        return _page(request, found, None, context)
    found = access.part(fixtures_of(), pk)
    actor = access.actor(request)
    if request.POST.get("action") in extra_matches.ACTIONS:
        return extra_matches.change(request, found, actor)
    form = MoveMatchForm(posted(request, "move"), fixture=found)
    if form.is_valid():
        with refusals(form):
            try:
                despite = request.POST.get("despite", "")
                move_match(fixture=found, actor=actor, despite=despite, **form.cleaned_data)
            except Clash as clash:
                context["clash"] = clash
                raise
            messages.success(request, "The match is saved. Calendars follow when they next refresh.")
            return redirect(found)
    return _page(request, found, actor, context | {"move_form": form})


def to_game(game: Game, link: Link | None) -> HttpResponse:
    ref = link_for(Link.Scope.GAME, game=game, parent=link).token if link else game.pk
    return redirect("game", ref)


def _page(
    request: HttpRequest, fixture: Fixture, actor: Actor | None, context: dict[str, Any]
) -> HttpResponse:
    state = load_state(fixture)
    if state is None:
        raise Http404
    link = context.get("link")
    if actor is None:
        fixture = state.fixture
    else:
        if request.POST.get("action") in ("forfeit", "undo-forfeit", "undo-both", "drop-claim"):
            _forfeit(request, fixture, actor)
            return redirect(request.path)
        roster = Roster(context["club"]).players()
        form = PairsForm(
            posted(request, "play") if fixture.tables == 1 else None,
            state=state,
            roster=roster,
            may_force=actor.is_organizer,
        )
        if form.is_valid() and (not form.has_score or form.score_form.is_valid()):
            with refusals(form):
                try:
                    return _play(request, fixture, actor, form, context)
                except fixture_games.SameGame as question:
                    context["same_game"] = question
                    raise
        night = fixture.event
        context["form"] = form
        context["can_score"] = not night.is_canceled if actor.is_organizer else not night.is_closed
        context["sheet"] = (
            reverse("team-fixture-sheet", args=[link.token, fixture.pk])
            if link
            else reverse("fixture-sheet", args=[fixture.pk])
        )
        # Until its first hand, a team can still put right the pair that the other team guessed for it.
        context["can_pick"] = not state.current or bool(link and not state.current.game.entries)

    if link:
        context["is_time_to_claim"] = is_time_to_claim(fixture)
    if not (state.struck_out or fixture.event.is_canceled):
        context["claims"] = fixture.questions.filter(answer="").select_related("team").order_by("pk")
    sat = who_sat(state)
    context["games"] = [
        (
            one,
            [" & ".join(map(str, sat[one.game.pk][team.pk])) for team in fixture.teams],
            reverse("team-fixture-game", args=[link.token, fixture.pk, one.game.pk])
            if link
            else one.game.get_absolute_url(),
        )
        for one in state.games
    ]
    return render(request, "leagues/fixtures/fixture.html", context | {"fixture": fixture, "state": state})


def _play(
    request: HttpRequest, fixture: Fixture, actor: Actor, form: PairsForm, context: dict[str, Any]
) -> HttpResponse:
    # The answer to "is this the same game?" is the number of the game that the score is for.
    answer = number_in(request.POST.get("is_game", ""))
    number = answer or form.cleaned_data["number"]
    # One transaction, so that a refused game leaves no new substitute on the roster.
    with transaction.atomic():
        pairs = [
            [
                player_named(club=context["club"], actor=actor, name=one) if isinstance(one, str) else one
                for one in pair
            ]
            for pair in form.pairs
        ]
        if not form.has_score:
            game = fixture_games.start_game(fixture=fixture, actor=actor, number=number, pairs=pairs)
            _say_who_sat(request, game, number, pairs)
            return to_game(game, actor.link)
        key, hand = form.cleaned_data["key"].hex, form.score_form.hand
        recorded = fixture_games.enter_score(
            fixture=fixture,
            actor=actor,
            number=number,
            pairs=pairs,
            hand=hand,
            key=key,
            may_be_repeat=not answer,
        )
    if recorded.held:
        why = recorded.why_held
        messages.warning(request, f"Your score for game {number} is kept, but it doesn’t count yet. {why}")
    else:
        messages.success(request, f"Game {number} is saved.")
    _say_who_sat(request, recorded.sheet.game, number, pairs)
    return redirect(request.path)


def _say_who_sat(request: HttpRequest, game: Game, number: int, pairs: fixture_games.Pairs) -> None:
    """Say so if someone else had already entered the game with other players than this form named."""
    sheet = load_sheet(game)
    if {seat.player.resolved for seat in sheet.occupants()} != {one for pair in pairs for one in pair}:
        messages.warning(
            request,
            f"Game {number} was already entered, and is credited to {' against '.join(sheet.side_names())}. "
            "If that is wrong, open the game and change the players.",
        )


def _forfeit(request: HttpRequest, fixture: Fixture, actor: Actor) -> None:
    with refusals(request):
        if request.POST["action"] == "undo-forfeit":
            if not forfeits.undo_forfeit(fixture=fixture, actor=actor):
                messages.warning(
                    request, "The forfeit stands. Your request to undo it has gone to the organizer."
                )
            return
        if request.POST["action"] == "undo-both":
            forfeits.undo_forfeit_both(fixture=fixture, actor=actor)
            return
        if request.POST.get("team") == "both":
            forfeits.forfeit_both(fixture=fixture, actor=actor)
            return
        team = next((one for one in fixture.teams if request.POST.get("team") == str(one.pk)), None)
        if team is None:
            raise Http404
        if request.POST["action"] == "drop-claim":
            forfeits.drop_claim(fixture=fixture, actor=actor, team=team)
            messages.success(request, "The request is dropped, and the match is as it was.")
        else:
            forfeits.forfeit(fixture=fixture, actor=actor, team=team)
