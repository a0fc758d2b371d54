from django.urls import include, path

urlpatterns = [path("", include("games.urls"))]

handler400 = "games.features.common.views.errors.bad_request"
handler403 = "games.features.common.views.errors.forbidden"
handler404 = "games.features.common.views.errors.not_found"
handler500 = "games.features.common.views.errors.server_error"
