from datetime import timedelta

import pytest
from django.utils import timezone

from games.features.common.services.base import log
from games.features.common.services.links import one_time_link
from games.features.hosting.services.tidying import tidy
from games.features.scoring.services.evenings import start_next_game, start_quick_game
from games.models import Actor, Game, Link, Player
from games.rules import limits, preset
from tests.factories import made, make_game, make_night

pytestmark = pytest.mark.django_db


def test_only_old_quick_games_with_no_hands_are_cleared(club):
    empty = start_quick_game(names=["Wes", "Xi", "Yan", "Zoe"], rules=preset(), address="")
    begun, finished, in_club = (
        make_game(hands=[made(0)]),
        make_game(score=(10, 4)),
        make_game(make_night(club)),
    )
    start_next_game(game=finished, actor=Actor())
    Game.objects.update(created_at=timezone.now() - timedelta(days=limits.EMPTY_GAME_DAYS, hours=1))
    recent = make_game()

    tidy()

    assert set(Game.objects.all()) == {begun, finished, in_club, recent}
    assert not Link.objects.filter(pk=empty.pk).exists()
    assert Player.objects.count() == 16


def test_links_are_cleared_some_time_after_they_expire(club):
    long_ago = -limits.EXPIRED_LINK_DAYS - 1
    _, logged, lately, valid = (
        one_time_link("invite", lasts=timedelta(days=days), club=club) for days in (long_ago, long_ago, -1, 1)
    )
    log(Actor(link=logged), "organiser.joined", club)
    tidy()
    assert set(Link.objects.all()) == {logged, lately, valid}


def test_robots_are_kept_from_downloads_and_endless_addresses(client):
    assert {"Disallow: /*?", "Disallow: /*/files/"} <= set(client.get("/robots.txt").text.splitlines())
