from django.urls import path

from games.features.money import views

urlpatterns = [
    path("events/<int:pk>/money/", views.night, name="event-money"),
    path("events/<int:pk>/money/fee/", views.fee, name="event-fee"),
    *(
        path(
            f"{scope}s/<int:pk>/ledger.<slug:format>", views.ledger, {"scope": scope}, name=f"{scope}-ledger"
        )
        for scope in ("club", "season", "event")
    ),
]
