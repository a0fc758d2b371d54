"""Casual nights: opening one, and starting a game."""

import datetime
import uuid
from collections.abc import Sequence
from typing import Any

from django.utils import timezone

from games.features.clubs.services.events import create_event
from games.features.common.services import links
from games.features.common.services.base import Refused, log, uid_for
from games.features.common.services.locks import changing_club, changing_event
from games.features.common.services.roster import player_named
from games.features.scoring.queries.games import load_sheets
from games.features.scoring.services.games import create_game
from games.models import Actor, Club, Event, Game, Link, Player, Season
from games.rules import Rules, limits

NIGHT_NAME = "Card night"
#: An unfinished game older than this was abandoned, so the same players may start afresh.
_STILL_PLAYING = datetime.timedelta(hours=2)


def open_night(
    *,
    club: Club,
    actor: Actor,
    key: uuid.UUID,
    name: str,
    date: datetime.date,
    season: Season | None,
    rules: Rules,
    **details: Any,
) -> Event:
    """`details` are any of its time, place and note."""
    uid = uid_for(key, name, date, season and season.pk, rules)
    with changing_club(club, actor) as club:
        return club.events.filter(uid=uid).first() or create_event(
            club=club, actor=actor, name=name, date=date, season=season, rules=rules, uid=uid, **details
        )


def replace_night_link(*, event: Event, actor: Actor) -> None:
    with changing_event(event, actor):
        for link in list(Link.objects.valid().filter(scope=Link.Scope.NIGHT, event=event)):
            links.revoke(link)
        links.link_for(Link.Scope.NIGHT, event=event)
        log(actor, "link.night-replaced", event)


def _check_open(event: Event) -> None:
    if event.closed_at:
        raise Refused("This night has closed, so no more games can start.")


def check_room(event: Event) -> None:
    if event.games.count() >= limits.GAMES_PER_NIGHT:
        raise Refused(f"A night can hold {limits.GAMES_PER_NIGHT:,} games, and this one is full.")


def add_guest(*, event: Event, actor: Actor, name: str) -> Player:
    _check_open(event)
    return player_named(club=event.club, actor=actor, name=name)


def sides_of(rules: Rules, players: Sequence[Player]) -> list[frozenset[int]]:
    ids = [player.resolved_id for player in players]
    return [frozenset(ids[side :: rules.sides]) for side in range(rules.sides)]


def start_game(*, event: Event, actor: Actor, players: Sequence[Player]) -> Game:
    """Start a game for these players, clockwise, or return the one that they are already playing.

    This is why a double tap, or two phones at one table, start only one game.
    """
    with changing_event(event, actor) as event:
        _check_open(event)
        stage = event.stages.latest("number")
        recent = event.games.filter(ending="", created_at__gt=timezone.now() - _STILL_PLAYING)
        theirs = recent.filter(seats__player=players[0], removal=None).distinct()
        for sheet in load_sheets(theirs):
            seated = [seat.player for seat in sheet.occupants()]
            if set(sides_of(sheet.game.rules, seated)) == set(sides_of(stage.rules, players)):
                return sheet.game
        check_room(event)
        return create_game(actor=actor, stage=stage, players=players)
