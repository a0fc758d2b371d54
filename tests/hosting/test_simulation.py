from io import StringIO
from random import Random

import pytest
from django.core.management import call_command

from games.features.hosting.services.simulation import simulate_game
from games.models import Club, Game, Hand
from games.rules import preset, replay


@pytest.mark.parametrize("name", ["standard", "win-by-two", "canadian", "progressive-8"])
def test_simulated_games_are_legal_whole_and_seeded(name):
    rules = preset(name)
    for seed in range(20):
        hands = simulate_game(Random(seed), rules, [0] * 4)
        assert replay(rules, hands).finished
        assert not replay(rules, hands[:-1]).finished
        assert hands == simulate_game(Random(seed), rules, [0] * 4)


def test_better_players_win_more_but_not_always():
    rng, rules = Random(1), preset()
    wins = sum(replay(rules, simulate_game(rng, rules, [1, 0, 1, 0])).winner == 0 for _ in range(300))
    assert 175 < wins < 260


@pytest.mark.django_db
def test_demo_loads_once_even_if_renamed(client, monkeypatch):
    monkeypatch.setattr("games.management.base.make_ready", lambda: None)
    out = StringIO()
    call_command("demo", stdout=out)
    club, hands = Club.objects.get(), Hand.objects.count()
    assert club.get_absolute_url() in out.getvalue()
    assert "made up" in client.get(club.get_absolute_url()).text
    assert set(Game.objects.values_list("ending", flat=True)) == {"target", "final-score"}
    Club.objects.update(name="Renamed")
    call_command("demo", stdout=out)
    assert (Club.objects.count(), Hand.objects.count()) == (1, hands)
    assert "nothing was added" in out.getvalue()
