"""Finding out who is signed in, with a single query that also tells whether they have since signed out."""

from typing import Any

from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import F
from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from games.models import SignIn

BACKEND = f"{__name__}.Accounts"


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        """The account, with the keys of its sign-ins as `sign_in_keys`."""
        rows: list[Any] = list(
            User.objects.filter(pk=user_id, is_active=True).annotate(key=F("sign_ins__key"))
        )
        if not rows:
            return None
        rows[0].sign_in_keys = {row.key for row in rows if row.key}
        user: User = rows[0]
        return user


class SignedIn(AuthenticationMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = SimpleLazyObject(lambda: _user(request))  # type: ignore[assignment]  # As Django does.


def _user(request: HttpRequest) -> Any:
    user = auth.get_user(request)
    is_live = request.session.get(SignIn.SESSION_KEY) in getattr(user, "sign_in_keys", ())
    return user if is_live else AnonymousUser()
