import pytest

from games.features.common.services.links import link_for, revoke
from games.rules import limits
from tests.factories import make_game

pytestmark = pytest.mark.django_db


def post(client, path, body, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    return client.post(f"/api/v1{path}", body, content_type="application/json", headers=headers)


@pytest.fixture
def started(client):
    answer = post(
        client, "/games", {"players": ["Zoë", "B", "C", "D"], "preset": "standard", "rules": {"target": 5}}
    )
    assert answer.status_code == 201
    return answer.json()


@pytest.fixture
def add(client, started):
    return lambda **hand: post(client, f"/games/{started['id']}/hands", hand, started["token"])


def read(client, game_id, token):
    return client.get(f"/api/v1/games/{game_id}", headers={"Authorization": f"Bearer {token}"})


def test_a_game_from_start_to_finish(client, started, add):
    assert started["url"].endswith(f"/games/{started['token']}/")
    assert add(key="hand-one", number=1, maker=0, tricks=5, alone=True).status_code == 201
    assert add(key="hand-one", number=1, maker=0, tricks=5, alone=True).status_code == 200
    assert add(key="its-twin", number=1, maker=0, result="all", alone=True).status_code == 200
    assert add(key="its-rival", number=1, maker=1, tricks=3).status_code == 409
    assert add(key="its-rival", number=1, maker=1, tricks=3).status_code == 409
    assert add(key="too-early", number=5, maker=1, tricks=3).status_code == 409
    assert add(key="hand/two ✓", follows="its-twin", maker=1, tricks=2).status_code == 201
    assert add(key="hand-three", number=3, maker=1, tricks=3).status_code == 409

    state = read(client, started["id"], started["token"]).json()
    assert (state["scores"], state["finished"], state["held"]) == ([6, 0], True, 3)
    assert [hand["key"] for hand in state["hands"]] == ["hand-one", "hand/two ✓"]
    assert client.get(f"/games/{started['token']}/").status_code == 200


def test_undo_and_redo(client, started, add):
    add(key="hand-one", number=1, maker=0, tricks=3)
    for step, key, scores in [
        ("undo", "undo-key", [0, 0]),
        ("redo", "redo-key", [1, 0]),
        ("undo", "undo-key", [1, 0]),
    ]:
        answer = post(
            client, f"/games/{started['id']}/{step}", {"key": key, "hand": "hand-one"}, started["token"]
        )
        assert answer.json()["scores"] == scores


def test_an_illegal_hand_gets_a_code_and_a_sentence(add):
    answer = add(key="hand-one", number=1, maker=0, tricks=6)
    assert (answer.status_code, answer.json()["code"]) == (422, "impossible-tricks")


@pytest.mark.parametrize(
    "wrong",
    [
        {"key": "short"},
        {"key": "x" * 65},
        {"key": "has\0a nul"},
        {"number": 0},
        {"number": None},
        {"makr": 1},
    ],
)
def test_a_malformed_hand_is_refused(add, wrong):
    assert add(**{"key": "hand-one", "number": 1, "maker": 0, "tricks": 3} | wrong).status_code == 422


@pytest.mark.parametrize(
    "body", [{"players": ["A"]}, {"preset": "poker"}, {"rules": {"target": 0}}, {"rules": {"x": 1}}]
)
def test_an_unplayable_game_is_refused(client, body):
    assert post(client, "/games", body).status_code == 422


def test_a_token_opens_only_its_own_game(client, started):
    game = make_game()
    scoring, watching = link_for("game", game=game), link_for("watch", game=game)
    hand = {"key": "hand-one", "number": 1, "maker": 0, "tricks": 3}
    path = f"/games/{game.pk}/hands"
    assert post(client, path, hand).status_code == 401
    assert post(client, path, hand, started["token"]).status_code == 404
    assert post(client, path, hand, watching.token).status_code == 403
    assert read(client, game.pk, watching.token).status_code == 200
    revoke(scoring)
    assert post(client, path, hand, scoring.token).status_code == 404
    assert not game.hands.exists()


def test_quick_games_are_limited_per_address(client, monkeypatch):
    monkeypatch.setattr(limits, "QUICK_GAMES_PER_HOUR", 2)
    assert [post(client, "/games", {}).status_code for _ in range(3)] == [201, 201, 429]
    assert (
        client.post("/api/v1/games", {}, content_type="application/json", REMOTE_ADDR="127.0.0.2").status_code
        == 201
    )


def test_quick_games_can_be_switched_off(client, settings):
    settings.QUICK_GAMES = False
    assert post(client, "/games", {}).status_code == 403
    assert client.get("/games/new/").status_code == 403
    assert "Start a game" not in client.get("/").text
