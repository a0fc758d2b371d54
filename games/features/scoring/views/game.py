"""The game page: showing it, polling it, and its taps."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from games.features.common import access
from games.features.common.queries.versions import game_version, linked_game_version
from games.features.common.services.base import Refused
from games.features.common.views.handling import is_htmx
from games.features.common.views.polling import stamp_of, unchanged
from games.features.scoring.forms.hands import TapForm
from games.features.scoring.queries.games import Sheet, load_sheet
from games.features.scoring.services import corrections
from games.features.scoring.services.hands import record_hand
from games.features.scoring.views.panel import panel_context
from games.features.scoring.views.writes import consent_context, refuse
from games.models import Actor, Link
from games.rules import IllegalHand

_WAY_BACK: dict[str, tuple[str, str]] = {
    Link.Scope.NIGHT: ("night", "Back to the night"),
    Link.Scope.TABLE: ("table", "This table's next game"),
    Link.Scope.TEAM: ("team-fixtures", "Back to the fixtures"),
}


def way_back(request: HttpRequest, visitor: access.GameAccess) -> tuple[str, str] | None:
    """The page that sent this visitor to the game, as its address and a label."""
    if visitor.link is None:
        return (
            (visitor.game.event.get_absolute_url(), f"Back to {visitor.game.event}")
            if visitor.game.event
            else None
        )
    parent = visitor.link.parent
    # The other team sees this game's code too, and must not be given a link that acts for this team.
    if parent and parent.scope == Link.Scope.TEAM and not access.has_opened(request, parent):
        return None
    if visitor.can_score and parent and parent.scope in _WAY_BACK:
        route, label = _WAY_BACK[parent.scope]
        return reverse(route, args=[parent.token]), label
    return None


def _show(
    request: HttpRequest, template: str, sheet: Sheet, visitor: access.GameAccess, **extra: Any
) -> HttpResponse:
    response = render(
        request,
        template,
        panel_context(request, sheet, visitor) | extra | {"back": way_back(request, visitor)},
    )
    # Tells the page's script that this answer is ours, and not a wifi's sign-in page.
    response["Game-Version"] = sheet.game.version
    response["Cache-Control"] = "no-store"
    return response


@require_safe
def page(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref)
    if visitor.link:
        access.remember(request, visitor.link)
    return _show(request, "scoring/page.html", load_sheet(visitor.game), visitor)


@require_safe
def live(request: HttpRequest, ref: str) -> HttpResponse:
    by_id = access.is_id(ref)
    version = stamp_of("game", int(ref), game_version(int(ref))) if by_id else linked_game_version(ref)
    if version and request.GET.get("version") == version:
        return unchanged()
    visitor = access.game(request, ref)
    return _show(request, "scoring/panel.html", load_sheet(visitor.game), visitor)


def _apply(form: TapForm, visitor: access.GameAccess, actor: Actor) -> Sheet:
    data, game = form.cleaned_data, visitor.game
    if data["undo"]:
        return corrections.undo(
            game=game, actor=actor, key=data["key"], hand_key=data["undo"], age=data["age"] or 0
        )
    if data["redo"]:
        return corrections.redo(game=game, actor=actor, key=data["key"], hand_key=data["redo"])
    return record_hand(
        game=game,
        actor=actor,
        hand=form.hand(),
        key=data["key"],
        follows=data["follows"],
        seating=data["seating"],
        then_bell=data["last"],
        age=data["age"] or 0,
        dealer_guessed=True,
    ).sheet


@require_POST
def tap(request: HttpRequest, ref: str) -> HttpResponse:
    """A hand, an undo or a redo. The page's script gets the panel back, and a plain form a redirect."""
    visitor = access.game_for_taps(request, ref)
    form = TapForm(request.POST, house=visitor.game.rules)
    try:
        if not form.is_valid():
            raise Refused(
                " ".join(map(str, form.non_field_errors()))
                or "That tap didn't come through whole. Try it again."
            )
        sheet = _apply(form, visitor, access.actor(request, visitor.link))
    except (Refused, IllegalHand) as refusal:
        if not is_htmx(request):
            return refuse(request, visitor, refusal)
        if request.POST.get("choice"):
            # The phone keeps a hand until it has an answer that says it is stored.
            return HttpResponse(str(refusal), "text/plain; charset=utf-8", 422)
        extra = {"refusal": str(refusal), **consent_context(request, visitor, refusal)}
        return _show(request, "scoring/panel.html", load_sheet(visitor.game), visitor, **extra)
    return _show(request, "scoring/panel.html", sheet, visitor) if is_htmx(request) else redirect(visitor.url)


@require_POST
def switch_keypad(request: HttpRequest, ref: str) -> HttpResponse:
    """Switch this phone between the two-tap and one-tap keypads. The page's script sets the same cookie."""
    visitor = access.game(request, ref, change=True)
    response = redirect(visitor.url)
    one_tap = request.COOKIES.get("one_tap") != "1"
    response.set_cookie("one_tap", str(int(one_tap)), max_age=365 * 24 * 3600, samesite="Lax")
    return response
