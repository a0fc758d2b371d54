"""Real threads, each with its own connection, released at the same moment."""

import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest
from django.db import IntegrityError, connection, transaction

from games.features.hosting.services.audit import audit
from games.features.scoring.services.hands import record_hand
from games.models import Hand
from tests.factories import loner, made, make_club, make_game, make_night, march, phone

pytestmark = pytest.mark.django_db(transaction=True)
TRIES = 6


def race(*calls):
    gate = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            gate.wait()
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(run, calls))


@pytest.fixture(params=["quick", "at a night"])
def games(request):
    stage = make_night(make_club()) if request.param == "at a night" else None
    yield [make_game(stage, hands=[loner(0), loner(0), made(0)]) for _ in range(TRIES)]
    assert audit().faults == {}


def sending(game, hand, key):
    return partial(record_hand, game=game, actor=phone(game, key), hand=hand, key=key, number=4)


def states(game):
    return sorted(game.hands.filter(key__startswith="phone").values_list("state", flat=True))


def test_one_tap_sent_three_times_at_once_is_stored_once(games):
    for game in games:
        answers = race(*(sending(game, made(1), "phone-one") for _ in range(3)))
        assert sorted(answer.is_new for answer in answers) == [False, False, True]
        assert states(game) == ["live"]


def test_two_phones_with_the_same_hand_merge(games):
    for game in games:
        answers = race(sending(game, made(0), "phone-one"), sending(game, made(0), "phone-two"))
        assert [answer.sheet.game.scores for answer in answers] == [[10, 0], [10, 0]]
        assert states(game) == ["live", "merged"]


def test_two_phones_with_different_hands_keep_both_and_count_one(games):
    for game in games:
        one, two = race(sending(game, made(0), "phone-one"), sending(game, march(1), "phone-two"))
        game.refresh_from_db()
        assert one.held != two.held
        assert game.scores == ([9, 2] if one.held else [10, 0])
        assert states(game) == ["held", "live"]


@pytest.mark.parametrize("twin", [{"key": "entry-001", "position": 9}, {"key": "another", "position": 1}])
def test_the_database_itself_refuses_a_doubled_key_or_place(twin):
    game = make_game(hands=[made(0)])
    with pytest.raises(IntegrityError), transaction.atomic():
        Hand.objects.create(game=game, facts=Hand.encode(made(0)), **twin)
