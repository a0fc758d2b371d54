"""The made-up data that is kept, and what a reader should find in it."""

import datetime
import json
from random import Random

from django.contrib.auth import authenticate
from django.test import Client, RequestFactory

from games.features.clubs.services.remembered_names import remember_names
from games.features.clubs.services.withdrawals import withdraw_game
from games.features.hosting.services.simulation import simulate_season
from games.features.leagues.services.divisions import set_divisions
from games.features.leagues.services.playoffs import seed_playoffs
from games.features.leagues.services.strike_outs import strike_out
from games.features.scoring.services.corrections import undo
from games.features.scoring.services.hands import record_hand
from games.models import Actor, Club, Game, KeptApart, Link, Season, Seat, Team
from games.rules import Hand, preset
from tests.factories import (
    ORGANISER,
    PASSWORD,
    euchred,
    made,
    make_club,
    make_game,
    make_night,
    make_players,
    march,
    phone,
    play,
)
from tests.tournaments.making import make_tournament, play_rounds
from tests.world import build_world

NAMES = ("Alder", "Birch", "Cedar", "Zoë", "O'Neil, Jr.", "李明", "=1+1", "Willow", "Yew")


def fill():
    club, rng = make_club("Kept Club (made up)", is_public=True), Random(1)
    players = make_players(club, NAMES)
    Team.objects.create(club=club, name="Alder & Birch").members.set(players[:2])
    season = Season.objects.create(club=club, name="Made-up season")
    simulate_season(
        club=club,
        season=season,
        skills={player: rng.gauss(0, 1) for player in players},
        rng=rng,
        last_night=datetime.date(2026, 2, 25),
        nights=2,
        rounds=2,
        on_paper=0.3,
    )
    game = make_game(make_night(club), players[:4])
    sheet = play(game, made(0), march(1), euchred(2), actor=phone(game))
    undo(game=game, actor=ORGANISER, key="an undo's key", hand_key=sheet.last_key)
    record_hand(game=game, actor=phone(game, "another"), hand=made(3), key="a held hand's key", number=1)
    tournament = make_tournament(players, club=club)
    one, other = tournament.entrants.order_by("pk")[:2]
    KeptApart.objects.create(event=tournament, one=one, other=other)
    play_rounds(tournament, 2)
    seeds = [player.pk for player in players[:4]]
    seed_playoffs(season=season, actor=ORGANISER, name="Playoffs", date=tournament.date, seeds=seeds)
    play_rounds(make_tournament(4, "knockout", club=club))
    withdraw_game(game=make_game(game.stage, players[:4], hands=[made(0)]), actor=ORGANISER)
    bids = make_night(club, rules=preset("bid-euchre"))
    make_game(bids, players[:4], hands=[Hand(maker=0, bid=5, tricks=4)] * 8)
    quick = make_game()
    play(quick, march(0), actor=phone(quick))
    # Two more clubs, which between them use every other table.
    theirs = build_world().theirs
    set_divisions(season=theirs.league, actor=ORGANISER, names=["Premier", "First"], places={})
    strike_out(owner=theirs.round_robin, actor=Actor(consents=True), team=theirs.teams[2])
    remember_names(players[0], ["Al"])
    Club.objects.update(is_public=True)


def describe():
    """Print what must never change: results, that links and pages open, and that the password works."""
    results = Seat.objects.filter(counted=True).order_by("pk")
    pages = [game.get_absolute_url() for game in Game.objects.exclude(club=None).order_by("pk")]
    pages += [f"/games/{link.token}/" for link in Link.objects.filter(scope="game").order_by("pk")]
    assert {Client().get(page).status_code for page in pages} == {200}
    signed_in = authenticate(RequestFactory().post("/"), username="organiser1", password=PASSWORD)
    found = {
        "scores": [str(game.scores) for game in Game.objects.order_by("pk")],
        "results": [
            f"{seat.player} {seat.outcome} {seat.points_for}-{seat.points_against}" for seat in results
        ],
        "pages that open": pages,
        "signs in": str(signed_in),
    }
    print(json.dumps(found))
