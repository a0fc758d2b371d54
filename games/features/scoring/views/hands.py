"""Pages for one entry at a time: rarer hands, corrections, held hands and the final score."""

from functools import partial
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from games.features.common import access
from games.features.common.views.handling import form_page, posted
from games.features.scoring.forms.games import KeyedScoreForm
from games.features.scoring.forms.hands import HandForm, kinds_allowed
from games.features.scoring.queries.games import Sheet, load_sheet
from games.features.scoring.services import corrections, table
from games.features.scoring.services.hands import record_hand
from games.features.scoring.views.writes import submit, submit_button
from games.models import Hand
from games.rules import Kind


def _row(sheet: Sheet, hand_id: int) -> Hand:
    for row in sheet.hands:
        if row.pk == hand_id:
            return row
    raise Http404


def _hand_page(
    request: HttpRequest,
    visitor: access.GameAccess,
    sheet: Sheet,
    write: Any,
    row: Hand | None,
    **context: Any,
) -> HttpResponse:
    """The fact-by-fact form. `row` is the entry being corrected or, with `before`, inserted ahead of."""
    kinds = kinds_allowed(sheet.game.rules, may_adjust=visitor.has_last_word)
    old = row.value if row and not context.get("before") else None
    wanted = request.GET.get("kind") or (old.kind if old else "")
    kind = Kind(wanted) if wanted in kinds else Kind.PLAYED
    form = HandForm(posted(request), sheet=sheet, kind=kind, old=old, position=row.position if row else None)
    if response := submit(request, visitor, form, lambda **keyed: write(hand=form.hand, **keyed)):
        return response
    context |= {
        "visitor": visitor,
        "form": form,
        "kinds": kinds,
        "row": row,
        "text": row and sheet.sentence(row),
    }
    return render(request, "scoring/hand.html", context)


@form_page
def new_hand(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    sheet = load_sheet(visitor.game)
    follows = request.POST.get("follows", sheet.last_key)
    if follows and not sheet.find(follows):
        follows = sheet.last_key
    bell_due = bool(visitor.game.round and visitor.game.round.bell_at)
    write = partial(record_hand, follows=follows, then_bell=bell_due)
    return _hand_page(request, visitor, sheet, write, None, follows=follows)


@form_page
def edit_hand(request: HttpRequest, ref: str, hand_id: int) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    sheet = load_sheet(visitor.game)
    row = _row(sheet, hand_id)
    if row.value.kind == Kind.FINAL:
        return redirect("game-final-score", ref)
    return _hand_page(request, visitor, sheet, partial(corrections.correct_hand, hand_key=row.key), row)


@form_page
def insert_hand(request: HttpRequest, ref: str, hand_id: int) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    sheet = load_sheet(visitor.game)
    row = _row(sheet, hand_id)
    return _hand_page(
        request, visitor, sheet, partial(corrections.insert_hand, before_key=row.key), row, before=True
    )


@require_POST
def remove_hand(request: HttpRequest, ref: str, hand_id: int) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    row = access.part(visitor.game.hands.all(), hand_id)
    return submit_button(request, visitor, partial(corrections.remove_hand, hand_key=row.key))


@require_POST
def restore_hand(request: HttpRequest, ref: str, hand_id: int) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    row = access.part(visitor.game.hands.all(), hand_id)
    return submit_button(request, visitor, partial(corrections.redo, hand_key=row.key))


@require_POST
def decide(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    hand_key, decision = request.POST.get("hand", ""), request.POST.get("decision", "")
    return submit_button(
        request, visitor, partial(corrections.decide_held, hand_key=hand_key, decision=decision)
    )


@require_POST
def confirm(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    return submit_button(
        request, visitor, partial(table.confirm_result, scores=request.POST.get("scores", ""))
    )


@require_POST
def reviewed(request: HttpRequest, ref: str) -> HttpResponse:
    visitor = access.game(request, ref, change=True)
    if not visitor.is_organiser:
        raise PermissionDenied("Only an organiser can mark a game as checked.")
    return submit_button(request, visitor, table.mark_reviewed)


@form_page
def final_score(request: HttpRequest, ref: str) -> HttpResponse:
    """An organiser's score sets the result. A player's starts a dispute if it differs from the result."""
    visitor = access.game(request, ref, change=True)
    sheet = load_sheet(visitor.game)
    typed = next((row.value for row in reversed(sheet.live) if row.value.kind == Kind.FINAL), None)
    form = KeyedScoreForm(
        posted(request),
        rules=visitor.game.rules,
        names=sheet.names(),
        may_force=visitor.has_last_word,
        hand=typed,
    )
    write = corrections.set_final_score if visitor.has_last_word else record_hand
    return submit(request, visitor, form, lambda **keyed: write(hand=form.hand, **keyed)) or render(
        request, "scoring/score.html", {"visitor": visitor, "score_form": form}
    )
