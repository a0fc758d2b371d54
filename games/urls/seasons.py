from django.urls import path

from games.views import seasons

urlpatterns = [
    path("clubs/<int:pk>/seasons/new/", seasons.new, name="season-new"),
    path("seasons/<int:pk>/", seasons.table, name="season"),
    path("seasons/<int:pk>/standings.csv", seasons.table_csv, name="season-csv"),
    path("seasons/<int:pk>/nights/", seasons.events, name="season-events"),
]
