"""What the game's pages do when a write is refused."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from django.contrib import messages
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.features.common import access
from games.features.common.services.base import Refused
from games.features.scoring.forms.games import KeyedForm
from games.rules import IllegalHand


def consent_context(request: HttpRequest, seen: access.GameAccess, refusal: Exception) -> dict[str, Any]:
    """For `game/consent.html`: the same post again, if the organiser's consent would let it through."""
    if not (seen.is_organiser and isinstance(refusal, Refused) and refusal.needs_consent):
        return {}
    posted = [(name, value) for name, value in request.POST.items() if name != "csrfmiddlewaretoken"]
    return {"consent": {"action": request.get_full_path(), "fields": posted, "question": str(refusal)}}


def refuse(request: HttpRequest, seen: access.GameAccess, refusal: Exception) -> HttpResponse:
    if consent := consent_context(request, seen, refusal):
        return render(request, "scoring/ask.html", {"seen": seen, **consent})
    messages.error(request, str(refusal))
    return redirect(seen.url)


def _key(request: HttpRequest, form: BaseForm) -> str:
    """The page's key with its answers, as Back can show the same page again to be answered differently."""
    answers = sorted(item for item in request.POST.lists() if item[0] != "csrfmiddlewaretoken")
    return sha256(repr((form.cleaned_data["key"], answers)).encode()).hexdigest()[:32]


def submit(
    request: HttpRequest, seen: access.GameAccess, form: BaseForm, write: Callable[..., object]
) -> HttpResponse | None:
    """Call `write(game=, actor=, key=)` for a valid form. `None` means: show the form again, with why."""
    if not form.is_valid():
        return None
    try:
        write(game=seen.game, actor=access.actor(request, seen.link), key=_key(request, form))
    except (Refused, IllegalHand) as refusal:
        if consent_context(request, seen, refusal):
            return refuse(request, seen, refusal)
        form.add_error(None, str(refusal))
        return None
    return redirect(seen.url)


def press(request: HttpRequest, seen: access.GameAccess, write: Callable[..., object]) -> HttpResponse:
    """`submit` for a lone button, which has no form to show again."""
    form = KeyedForm(request.POST)
    return submit(request, seen, form, write) or refuse(
        request,
        seen,
        Refused(" ".join(map(str, form.non_field_errors())) or "That page was out of date. Try again."),
    )
