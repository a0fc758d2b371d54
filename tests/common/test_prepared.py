"""A prepared queryset gives what Django's own does. It leans on Django's compiler, so upgrades need this."""

from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from games.features.common.queries.prepared import Given, Prepared
from games.features.common.services.links import link_for, one_time_link
from games.models import Game, Link
from tests.factories import loner, make_club, make_game, make_night, play

pytestmark = pytest.mark.django_db


def loaded(row):
    fields = {name: (type(value), value) for name, value in vars(row).items() if name != "_state"}
    related = {name: one and loaded(one) for name, one in row._state.fields_cache.items()}
    return fields, related, row._state.db, row._state.adding


def test_models_come_whole_with_their_relations():
    links = Link.objects.select_related("game__event", "game__round").defer("game__review")
    links = links.annotate(played_on=F("game__date"))
    prepared = Prepared(lambda: links.filter(token=Given("token"), scope="game"))
    for game in (make_game(), make_game(make_night(make_club()), hands=[loner(0)] * 3)):
        token = link_for("game", game=game).token
        assert [loaded(one) for one in prepared(token=token)] == [loaded(links.get(token=token))]
    assert prepared.first(token="' OR 1=1 --") is None


def test_every_call_reads_the_database():
    game = make_game()
    prepared = Prepared(lambda: Game.objects.filter(pk=Given("pk")).values_list("uid", "scores"))
    assert prepared(pk=game.pk) == [(game.uid, [0, 0])]
    play(game, loner(1))
    assert prepared(pk=game.pk) == [(game.uid, [0, 4])]


def test_the_time_is_the_calls_own():
    link = one_time_link("setup", lasts=timedelta(minutes=1))
    prepared = Prepared(lambda: Link.objects.valid(Given("now")))
    assert prepared(now=timezone.now()) == [link]
    assert prepared(now=link.expires_at) == []
