from django.urls import path

from games.views import sharing

urlpatterns = [
    path("clubs/<int:pk>/sharing/", sharing.club_sharing, name="club-sharing"),
    path("clubs/<int:pk>/embed/", sharing.embed, name="club-embed"),
    path("m/<slug:token>/", sharing.members, name="members"),
    path("events/<int:pk>/text/", sharing.text, name="event-text"),
]
