from django.urls import path

from games.features.common.urls import GAME
from games.features.statistics.views import game_chart, profiles, statistics

urlpatterns = [
    path("clubs/<int:pk>/stats/", statistics.club_stats, name="club-stats"),
    path("seasons/<int:pk>/stats/", statistics.season_stats, name="season-stats"),
    path("events/<int:pk>/stats/", statistics.event_stats, name="event-stats"),
    path("players/<int:pk>/", profiles.player, name="player"),
    path("teams/<int:pk>/", profiles.team, name="team"),
    path(GAME + "chart/", game_chart.game_chart, name="game-chart"),
]
