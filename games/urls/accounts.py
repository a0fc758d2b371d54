from django.urls import path

from games.views import accounts

urlpatterns = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", accounts.sign_out, name="sign-out"),
    path("account/", accounts.account, name="account"),
    path("setup/<slug:token>/", accounts.setup, name="setup"),
    path("invitation/<slug:token>/", accounts.invitation, name="invitation"),
    path("reset/<slug:token>/", accounts.reset, name="password-reset"),
]
