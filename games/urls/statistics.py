from django.urls import path

from games.views import profiles, statistics

urlpatterns = [
    path("clubs/<int:pk>/stats/", statistics.club_stats, name="club-stats"),
    path("seasons/<int:pk>/stats/", statistics.season_stats, name="season-stats"),
    path("events/<int:pk>/stats/", statistics.event_stats, name="event-stats"),
    path("players/<int:pk>/", profiles.player, name="player"),
    path("teams/<int:pk>/", profiles.team, name="team"),
]
