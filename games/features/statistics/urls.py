from django.urls import path

from games.features.common.urls import GAME
from games.features.common.views.heavy import heavy
from games.features.statistics.views import game_chart, profiles, statistics

urlpatterns = [
    path("clubs/<int:pk>/stats/", heavy(statistics.club_stats), name="club-stats"),
    path("seasons/<int:pk>/stats/", heavy(statistics.season_stats), name="season-stats"),
    path("events/<int:pk>/stats/", heavy(statistics.event_stats), name="event-stats"),
    path("players/<int:pk>/", heavy(profiles.player), name="player"),
    path("teams/<int:pk>/", heavy(profiles.team), name="team"),
    path(GAME + "chart/", game_chart.game_chart, name="game-chart"),
]
