from django.urls import path

from games.api import api, scoring

api.add_router("", scoring.router)

urlpatterns = [path("api/v1/", api.urls)]
