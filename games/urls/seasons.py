from django.urls import path

from games.views import calendars, playoffs, season_settings, seasons

urlpatterns = [
    path("clubs/<int:pk>/seasons/new/", season_settings.new, name="season-new"),
    path("seasons/<int:pk>/", seasons.table, name="season"),
    path("seasons/<int:pk>/standings.csv", seasons.table_csv, name="season-standings-csv"),
    path("seasons/<int:pk>/events/", seasons.events, name="season-events"),
    path("seasons/<int:pk>/events/repeat/", seasons.repeat, name="season-repeat"),
    path("seasons/<int:pk>/games/", seasons.games, name="season-games"),
    path("seasons/<int:pk>/playoffs/", playoffs.playoffs, name="season-playoffs"),
    path("seasons/<int:pk>/settings/", season_settings.settings, name="season-settings"),
    path("seasons/<int:pk>/close/", season_settings.close, name="season-close"),
    path("seasons/<int:pk>/reopen/", season_settings.reopen, name="season-reopen"),
    path("seasons/<int:pk>/delete/", season_settings.delete, name="season-delete"),
    path("seasons/<int:pk>/calendar/", calendars.subscribe, name="season-calendar"),
    path("calendars/<slug:token>/season.ics", calendars.feed, name="calendar"),
]
