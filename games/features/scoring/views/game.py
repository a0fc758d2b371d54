"""The game page: showing it and polling it."""

import json
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.safestring import SafeString
from django.views.decorators.http import require_POST, require_safe

from games.features.common import access
from games.features.common.queries.versions import game_version, linked_game_version
from games.features.common.services.links import link_for
from games.features.common.views.polling import stamp_of, unchanged
from games.features.scoring.queries.games import Sheet, load_sheet
from games.features.scoring.queries.matches import MatchLines
from games.features.scoring.views.panel import game_title, panel_context
from games.features.scoring.views.rule_book import rule_book
from games.models import Game, Link

_WAY_BACK: dict[str, tuple[str, str]] = {
    Link.Scope.NIGHT: ("night", "Back to the night"),
    Link.Scope.TABLE: ("table", "This table's next game"),
    Link.Scope.TEAM: ("team-fixtures", "Back to the schedule"),
}


def way_back(
    request: HttpRequest, visitor: access.GameAccess, match: MatchLines | None = None
) -> tuple[str, str] | None:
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
        if parent.scope == Link.Scope.TEAM and match and match.fixture and not match.is_decided:
            label = "Continue the match" if visitor.game.finished else "Back to the match"
            return reverse("team-fixture", args=[parent.token, match.fixture]), label
        route, label = _WAY_BACK[parent.scope]
        return reverse(route, args=[parent.token]), label
    return None


def at_same_table(visitor: access.GameAccess, game: Game) -> access.GameAccess:
    """Another game of the evening, with the rights that the visitor has in this one."""
    if visitor.link is None:
        return replace(visitor, game=game, ref=str(game.pk))
    # The new link has the same parent as this one, so replacing the parent revokes the whole evening's links.
    link = link_for(visitor.link.scope, game=game, parent=visitor.link.parent or visitor.link)
    return replace(visitor, game=game, ref=link.token, link=link)


def show_panel(
    request: HttpRequest,
    sheet: Sheet,
    visitor: access.GameAccess,
    refusal: str = "",
    template: str = "scoring/panel.html",
    with_evening: bool = False,
    **extra: Any,
) -> HttpResponse:
    context = panel_context(request, sheet, visitor, refusal, with_evening=with_evening)
    # After a hand, the sheet's game is newer than the visitor's.
    back = way_back(request, replace(visitor, game=sheet.game), context["match"])
    context |= extra | {"back": back}
    response = render(request, template, context)
    # Tells the page's script that this answer is ours, and not a wifi's sign-in page.
    response["Game-Version"] = sheet.game.version
    response["Cache-Control"] = "no-store"
    return response


def _for_the_phone(visitor: access.GameAccess) -> SafeString:
    """What the phone needs in order to carry on alone, as JSON for a `<script>`."""
    game = visitor.game
    given = {"hasLink": visitor.link is not None, "event": game_title(game)}
    book = rule_book(game.rules) if visitor.can_score else "null"
    return SafeString("[" + json.dumps(given).replace("<", "\\u003c") + f",{book}]")


@require_safe
def page(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref)
    if visitor.link:
        access.remember(request, visitor.link)
    sheet = load_sheet(visitor.game)
    return show_panel(
        request,
        sheet,
        visitor,
        template="scoring/page.html",
        with_evening=True,
        phone=_for_the_phone(visitor),
    )


@require_safe
def live(request: HttpRequest, ref: str) -> HttpResponse:
    by_id = access.is_id(ref)
    version = stamp_of("game", int(ref), game_version(int(ref))) if by_id else linked_game_version(ref)
    if version and request.GET.get("version") == version:
        return unchanged()
    visitor = access.game(request, ref)
    return show_panel(request, load_sheet(visitor.game), visitor, with_evening="evening" in request.GET)


@require_POST
def switch_keypad(request: HttpRequest, ref: str) -> HttpResponse:
    """Switch this phone between the two-tap and one-tap keypads. The page's script sets the same cookie."""
    visitor = access.game(request, ref, change=True)
    response = redirect(visitor.url)
    one_tap = request.COOKIES.get("one_tap") != "1"
    response.set_cookie("one_tap", str(int(one_tap)), max_age=365 * 24 * 3600, samesite="Lax")
    return response
