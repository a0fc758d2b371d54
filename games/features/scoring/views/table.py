"""Pages about the table: its menu, its links, its seats, its rules and its next game."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.common.services import links
from games.features.common.views.handling import form_page, posted, refusals
from games.features.scoring.forms.games import (
    DealerForm,
    NewcomerForm,
    RenameForm,
    SubstituteForm,
    SwapSeatsForm,
)
from games.features.scoring.queries.games import load_sheet
from games.features.scoring.services import table
from games.features.scoring.services.evenings import seat_newcomer, start_next_game
from games.features.scoring.views.game import way_back
from games.features.scoring.views.writes import submit
from games.models import Game, Link
from games.rules import NO_TRUMP, SUITS
from games.rules import sheet as rules_sheet


@require_safe
def menu(request: HttpRequest, ref: str) -> HttpResponse:
    seen = access.game(request, ref)
    organises = seen.game.club_id in {club.pk for club in access.organised_clubs(request)}
    return render(
        request, "scoring/menu.html", {"seen": seen, "back": way_back(request, seen), "organises": organises}
    )


@form_page
def share(request: HttpRequest, ref: str) -> HttpResponse:
    seen = access.game(request, ref, change=request.method == "POST")
    if request.method == "POST":
        if not seen.has_last_word:
            raise PermissionDenied("Only an organiser can replace this game's links.")
        fresh = links.replace_game_links(game=seen.game, actor=access.actor(request, seen.link))
        messages.success(request, "The old links have stopped working. Here are the new ones.")
        return redirect("game-share", fresh.token if seen.link else ref)
    context: dict[str, Any] = {"seen": seen, "watch": ref}
    if seen.can_score:
        scoring = seen.link or links.link_for(Link.Scope.GAME, game=seen.game)
        context |= {
            "scoring": scoring.token,
            "watch": links.link_for(Link.Scope.WATCH, game=seen.game, parent=scoring).token,
        }
    return render(request, "scoring/share.html", context)


@require_safe
def rules(request: HttpRequest, ref: str) -> HttpResponse:
    seen = access.game(request, ref)
    house = seen.game.rules
    trumps = SUITS | ({NO_TRUMP: "no trump"} if house.no_trump else {})
    trump = request.GET.get("trump", "")
    trump = trump if trump in trumps else "H"
    order = [
        (heading, [(rank, suit, rules_sheet.SIGNS.get(suit, ""), title) for rank, suit, title in cards])
        for heading, cards in rules_sheet.card_order(house, trump)
    ]
    context = {
        "seen": seen,
        "trumps": trumps,
        "trump": trump,
        "trump_name": trumps[trump],
        "order": order,
        "paragraphs": rules_sheet.paragraphs(house),
        "scoring": rules_sheet.scoring(house),
    }
    return render(request, "scoring/rules.html", context)


def _substitute(form: SubstituteForm, **keyed: Any) -> None:
    data = form.cleaned_data
    seat_newcomer(seat=data["seat"], player=form.player, substitute=data["why"] == "substitute", **keyed)


@form_page
def seats(request: HttpRequest, ref: str) -> HttpResponse:
    seen = access.game(request, ref, change=True)
    sheet = load_sheet(seen.game)

    def bound(name: str) -> dict[str, Any]:
        return {
            "data": request.POST if name in request.POST else None,
            "sheet": sheet,
            "auto_id": f"{name}_%s",
        }

    dealer, swap = DealerForm(**bound("dealer")), SwapSeatsForm(**bound("swap"))
    actions: dict[str, tuple[Any, Any]] = {
        "dealer": (dealer, lambda **keyed: table.set_dealer(dealer=dealer.cleaned_data["dealer"], **keyed)),
        "swap": (swap, lambda **keyed: table.move_seats(order=swap.order(), **keyed)),
    }
    if seen.game.club_id is None:
        rename = RenameForm(**bound("rename"))
        actions["rename"] = (rename, lambda **keyed: table.rename_seats(names=rename.names(), **keyed))
    if seen.is_organiser or not (seen.game.round_id or seen.game.is_set_aside):
        newcomer = SubstituteForm(**bound("newcomer"))
        actions["newcomer"] = (newcomer, partial(_substitute, newcomer))
    for form, write in actions.values():
        if done := submit(request, seen, form, write):
            return done
    context = {name: form for name, (form, _) in actions.items()}
    context |= {"seen": seen, "names": sheet.names(), "sides": sheet.side_names(), "dealing": sheet.dealer}
    return render(request, "scoring/seats.html", context)


def _go_to(seen: access.GameAccess, game: Game) -> HttpResponse:
    """Another game of the same table, with the rights that this visitor has to this one."""
    if seen.link is None:
        return redirect(game)
    # Given out by whatever gave this link, so that replacing that still takes back the whole evening.
    link = links.link_for(seen.link.scope, game=game, parent=seen.link.parent or seen.link)
    return redirect("game", link.token)


@form_page
def next_game(request: HttpRequest, ref: str) -> HttpResponse:
    """GET joins the next game if there is one, or else asks who comes in. POST starts it."""
    seen = access.game(request, ref, change=request.method == "POST")
    if request.method != "POST" and seen.game.next_game:
        return _go_to(seen, seen.game.next_game)
    if not seen.can_score:
        return redirect(seen.url)
    how = request.POST.get("how")
    start = partial(start_next_game, game=seen.game, actor=access.actor(request, seen.link))
    if how in ("rematch", "partners"):
        with refusals(request):
            return _go_to(seen, start(new_partners=how == "partners"))
        return redirect(seen.url)
    form = NewcomerForm(posted(request), sheet=load_sheet(seen.game))
    if form.is_valid():
        with refusals(form):
            return _go_to(seen, start(newcomer=(form.cleaned_data["seat"], form.player)))
    return render(request, "scoring/newcomer.html", {"seen": seen, "form": form})
