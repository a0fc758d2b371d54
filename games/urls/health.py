from django.urls import path

from games.views import health

urlpatterns = [path("healthz", health.healthz, name="healthz")]
