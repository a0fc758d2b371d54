from django.urls import path

from games.views import fixture_list, fixtures

urlpatterns = [
    path("seasons/<int:pk>/teams/", fixture_list.teams, name="season-teams"),
    path("seasons/<int:pk>/teams/<int:team_pk>/link/", fixture_list.team_link, name="season-team-link"),
    path("seasons/<int:pk>/fixtures/plan/", fixture_list.plan, name="season-fixtures-plan"),
    path("fixtures/<int:pk>/", fixtures.fixture, name="fixture"),
    path("f/<slug:token>/", fixtures.team_fixtures, name="team-fixtures"),
    path("f/<slug:token>/<int:fixture_pk>/", fixtures.team_fixture, name="team-fixture"),
    path(
        "f/<slug:token>/<int:fixture_pk>/games/<int:game_pk>/", fixtures.team_game, name="team-fixture-game"
    ),
]
