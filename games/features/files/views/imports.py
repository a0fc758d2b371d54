"""The preview of a file of scores, and importing it."""

from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.db import Error as DatabaseFailure
from django.http import Http404, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse

from games.features.common import access
from games.features.common.services.base import Refused
from games.features.common.views.handling import form_page, posted
from games.features.files.forms import PlaceForm
from games.features.files.services.importing.additions import ImportPlan
from games.features.files.services.importing.plan import plan_import
from games.features.files.services.importing.save import STEP, outcome, save_import
from games.features.files.services.importing.uploads import change_upload, discard_upload, read_upload
from games.features.files.views.sheet import sheet_answers, sheet_context
from games.features.scoring.forms.house_rules import RulesForm
from games.models import Club, Upload
from games.rules import UnplayableRules, words
from games.sheets.records import BadFile
from games.sheets.rules_text import read_rules

_SAMPLE_GAMES = 8


@form_page
def preview(request: HttpRequest, pk: int, upload: int) -> HttpResponseBase:
    club = access.club(request, pk, change=True)
    try:
        file = access.part(club.uploads.all(), upload)
    except Http404:
        messages.info(request, "That file is no longer waiting: it was imported or put aside.")
        return redirect("club-files", pk)
    if posted(request, "discard"):
        discard_upload(upload=file)
        return redirect("club-files", pk)

    place = PlaceForm(posted(request), file)
    rules_form = RulesForm(posted(request), current=file.rules)
    is_confirmed = False
    if place.is_valid() and rules_form.is_valid():
        if _save_settings(request, file, place, rules_form) or not posted(request, "import"):
            return redirect(file)
        is_confirmed = True
    context: dict[str, Any] = {"club": club, "upload": file, "form": place, "rules_form": rules_form}
    try:
        parsed = read_upload(file)
        context |= sheet_context(parsed.report)
        if is_confirmed:
            steps = save_import(club=club, actor=access.actor(request), parsed=parsed)
            if len(parsed.games) > STEP:
                return _with_progress(request, club, file, steps)
            *_, plan = steps
            discard_upload(upload=file)
            messages.success(request, outcome(plan))
            return redirect(_address_afterwards(club, plan))
        plan = plan_import(club, parsed)
        context |= {"plan": plan, "outcome": outcome(plan, "This will add", if_nothing="Nothing to add")}
        context["is_undated"] = any(not (n.event or n.games[0].date) for n in plan.nights if n.games)
        context["games"] = [
            ([" & ".join(map(str, side)) for side in game.sides], game) for game in plan.games[:_SAMPLE_GAMES]
        ]
    except BadFile as error:
        context = sheet_context(error.report) | context
        context["error"] = error
        context["suggested"] = error.suggestion and words.summary(read_rules(error.suggestion))
        if error.suggestion in words.PRESET_NAMES:
            context["suggested"] = words.PRESET_NAMES[error.suggestion]
    except Refused as refusal:
        context["error"] = BadFile(str(refusal))
    return render(request, "files/preview.html", context)


def _save_settings(request: HttpRequest, file: Upload, place: PlaceForm, rules_form: RulesForm) -> bool:
    """Save the preview's settings, and say whether any changed.

    A button that picks a date or takes the suggested rules overrules the form's own fields.
    """
    fields, rules = place.cleaned_data | sheet_answers(request, file), rules_form.rules
    try:
        rules = read_rules(request.POST["suggestion"]) if "suggestion" in request.POST else rules
    except UnplayableRules as error:
        messages.error(request, str(error))
    changed = change_upload(upload=file, rules=rules, **fields)
    if changed and posted(request, "import"):
        messages.warning(request, "Not imported yet: check the preview with your changes, then import.")
    return changed


def _address_afterwards(club: Club, plan: ImportPlan) -> str:
    if len(plan.nights) == 1 and plan.nights[0].event:
        return reverse("event-standings", args=[plan.nights[0].event.pk])
    return club.get_absolute_url()


def _with_progress(
    request: HttpRequest, club: Club, file: Upload, steps: Iterator[ImportPlan]
) -> HttpResponseBase:
    """A page sent a piece at a time as the games are stored. Closing it early saves nothing."""
    top = render_to_string("files/progress.html", {"club": club}, request)

    def pieces() -> Iterator[str]:
        yield top
        try:
            for plan in steps:
                yield render_to_string(
                    "files/progress.html#step", {"done": plan.saved, "of": len(plan.games)}
                )
            discard_upload(upload=file)
            end = {"outcome": outcome(plan), "next": _address_afterwards(club, plan)}
        except (BadFile, Refused) as error:
            end = {"failure": str(error), "next": file.get_absolute_url()}
        except DatabaseFailure:
            end = {"failure": "The database could not be written to.", "next": file.get_absolute_url()}
        yield render_to_string("files/progress.html#end", end)

    # Compression, here or in a proxy, would hold the pieces back until there were enough of them.
    return StreamingHttpResponse(
        pieces(), headers={"Content-Encoding": "identity", "X-Accel-Buffering": "no"}
    )
