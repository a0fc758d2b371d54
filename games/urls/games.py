from django.urls import include, path, register_converter
from django.urls.converters import StringConverter

from games.views import game, game_chart, game_hands, game_table, history, home, past_games


class GameRef(StringConverter):
    """A game's id, or the token of a link to it."""

    regex = "[A-Za-z0-9_-]{1,32}"


register_converter(GameRef, "game_ref")

urlpatterns = [
    path("", home.home, name="home"),
    path("manifest.json", home.manifest, name="manifest"),
    path("worker.js", home.service_worker, name="service-worker"),
    path("games/new/", home.quick_game, name="quick-game"),
    path(
        "games/<game_ref:ref>/",
        include(
            [
                path("live/", game.live, name="game-live"),
                path("", game.page, name="game"),
                path("tap/", game.tap, name="game-tap"),
                path("keypad/", game.switch_keypad, name="game-keypad"),
                path("hands/new/", game_hands.new_hand, name="hand-new"),
                path("hands/<int:hand_id>/", game_hands.edit_hand, name="hand-edit"),
                path("hands/<int:hand_id>/before/", game_hands.insert_hand, name="hand-insert"),
                path("hands/<int:hand_id>/remove/", game_hands.remove_hand, name="hand-remove"),
                path("hands/<int:hand_id>/restore/", game_hands.restore_hand, name="hand-restore"),
                path("decide/", game_hands.decide, name="game-decide"),
                path("confirm/", game_hands.confirm, name="game-confirm"),
                path("checked/", game_hands.reviewed, name="game-checked"),
                path("final-score/", game_hands.final_score, name="game-final-score"),
                path("menu/", game_table.menu, name="game-menu"),
                path("share/", game_table.share, name="game-share"),
                path("rules/", game_table.rules, name="game-rules"),
                path("seats/", game_table.seats, name="game-seats"),
                path("next/", game_table.next_game, name="game-next"),
                path("chart/", game_chart.game_chart, name="game-chart"),
                path("file/", past_games.file_game, name="game-file"),
                path("history/", history.game_history, name="game-history"),
            ]
        ),
    ),
    path("events/<int:pk>/log/", history.event_log, name="event-log"),
]
