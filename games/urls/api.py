from django.urls import path

from games.api import api, reading, scoring

api.add_router("", scoring.router)
api.add_router("", reading.router)

urlpatterns = [path("api/v1/", api.urls)]
