from django.urls import path

from games.views import board, join, table_link

urlpatterns = [
    path("e/<str:token>/live/", join.live, name="event-join-live"),
    path("e/<str:token>/", join.join, name="event-join"),
    path("t/<str:token>/", table_link.table, name="table"),
    path("events/<int:pk>/board/", board.board, name="board"),
    path("events/<int:pk>/board/code.png", board.code, name="board-code"),
]
