"""The snapshot that the board and the players' phones share."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from threading import Barrier
from time import sleep

import pytest

from games.features.tournaments.queries import hall
from tests.tournaments.making import make_tournament

pytestmark = pytest.mark.django_db


def test_threads_that_ask_at_once_share_one_reading(monkeypatch):
    snapshot, together, readings = hall.hall_of(make_tournament(4)), Barrier(8), []
    assert not snapshot.has_teams

    def slow_table(event, stages):
        readings.append(object())
        sleep(0.05)
        return readings[-1]

    def ask(_):
        together.wait()
        return snapshot.standings

    monkeypatch.setattr(hall, "final_table", slow_table)
    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(ask, range(8))) == {readings[0]}
    assert len(readings) == 1


def test_a_request_cannot_change_the_snapshot():
    snapshot = hall.hall_of(make_tournament(4))
    with pytest.raises(FrozenInstanceError):
        snapshot.roll = ()
    with pytest.raises(TypeError):
        del snapshot.attendees[snapshot.roll[0].id]
