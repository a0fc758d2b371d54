"""Which browsers are signed in. A session is a signed cookie, so this is what lets signing out void it."""

from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db import models
from django.dispatch import receiver
from django.http import HttpRequest

from games.models.links import new_token

#: Signing in on one more than this signs the account out on the oldest.
_MOST_BROWSERS = 50


class SignIn(models.Model):
    SESSION_KEY = "sign_in"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="sign_ins")
    #: The browser's session holds it too, under `SESSION_KEY`.
    key = models.CharField(max_length=32, default=new_token)


@receiver(user_logged_in)
def _begin(request: HttpRequest, user: User, **_: Any) -> None:
    _end(request, user)
    request.session[SignIn.SESSION_KEY] = SignIn.objects.create(user=user).key
    theirs = SignIn.objects.filter(user=user).order_by("-pk")
    theirs.filter(pk__in=list(theirs.values_list("pk", flat=True)[_MOST_BROWSERS:])).delete()


@receiver(user_logged_out)
def _end(request: HttpRequest, user: User | None, **_: Any) -> None:
    if key := request.session.get(SignIn.SESSION_KEY):
        SignIn.objects.filter(key=key).delete()
