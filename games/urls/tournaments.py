from django.urls import path

from games.views import check_in, desk, rounds, tournaments

urlpatterns = [
    path("clubs/<int:pk>/tournaments/new/", tournaments.new, name="tournament-new"),
    path("events/<int:pk>/set-up/", tournaments.set_up, name="event-set-up"),
    path("events/<int:pk>/knockout/", tournaments.draw, name="event-knockout"),
    path("events/<int:pk>/desk/", desk.desk, name="desk"),
    path("events/<int:pk>/check-in/", check_in.check_in, name="check-in"),
    path("events/<int:pk>/entrants/<int:entrant>/", check_in.entrant, name="entrant"),
    path("events/<int:pk>/rounds/", rounds.rounds, name="event-rounds"),
    path("events/<int:pk>/rounds/<int:number>/swap/", rounds.swap, name="round-swap"),
    path("events/<int:pk>/plan/", rounds.plan_again, name="event-plan"),
]
