from django.urls import include, path

from games.features.common.urls import GAME
from games.features.scoring.views import game, hands, history, home, rivalry, scorer, table, taps

urlpatterns = [
    path("", home.home, name="home"),
    path("manifest.json", scorer.manifest, name="manifest"),
    path("worker.js", scorer.service_worker, name="service-worker"),
    path("score/", scorer.page, name="scorer"),
    path("score/tap/", taps.first_tap, name="scorer-tap"),
    path("score/rules/<str:rules>.json", scorer.book, name="rule-book"),
    path("games/new/", home.quick_game, name="quick-game"),
    path(
        GAME,
        include(
            [
                path("live/", game.live, name="game-live"),
                path("", game.page, name="game"),
                path("tap/", taps.tap, name="game-tap"),
                path("rivalry/", rivalry.rivalry, name="game-rivalry"),
                path("keypad/", game.switch_keypad, name="game-keypad"),
                path("hands/new/", hands.new_hand, name="hand-new"),
                path("hands/<int:hand_id>/", hands.edit_hand, name="hand-edit"),
                path("hands/<int:hand_id>/before/", hands.insert_hand, name="hand-insert"),
                path("hands/<int:hand_id>/remove/", hands.remove_hand, name="hand-remove"),
                path("hands/<int:hand_id>/restore/", hands.restore_hand, name="hand-restore"),
                path("decide/", hands.decide, name="game-decide"),
                path("confirm/", hands.confirm, name="game-confirm"),
                path("checked/", hands.reviewed, name="game-checked"),
                path("final-score/", hands.final_score, name="game-final-score"),
                path("menu/", table.menu, name="game-menu"),
                path("share/", table.share, name="game-share"),
                path("rules/", table.rules, name="game-rules"),
                path("seats/", table.seats, name="game-seats"),
                path("next/", table.next_game, name="game-next"),
                path("history/", history.game_history, name="game-history"),
            ]
        ),
    ),
    path("events/<int:pk>/log/", history.event_log, name="event-log"),
    path("clubs/<int:pk>/log/", history.club_log, name="club-log"),
]
