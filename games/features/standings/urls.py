from django.urls import path

from games.features.common.views.heavy import heavy
from games.features.standings.views import ranking, standings

urlpatterns = [
    path("events/<int:pk>/standings/", standings.event_standings, name="event-standings"),
    path("events/<int:pk>/standings.csv", standings.event_csv, name="event-standings-csv"),
    path("events/<int:pk>/ranking/", ranking.event_ranking, name="event-ranking"),
    path("events/<int:pk>/rulings/", ranking.event_rulings, name="event-rulings"),
    path("events/<int:pk>/rulings/<int:ruling>/undo/", ranking.undo, name="event-ruling-undo"),
    path("clubs/<int:pk>/standings/", standings.club_standings, name="club-standings"),
    path("clubs/<int:pk>/standings.csv", heavy(standings.club_csv), name="club-standings-csv"),
    path("clubs/<int:pk>/ranking/", ranking.club_ranking, name="club-ranking"),
]
