"""Download as a website."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.features.common import access
from games.features.common.services.jobs import Outcome, Run, start_job
from games.features.common.views.heavy import heavy
from games.features.files.services.website import zipped
from games.features.files.views.website.pages import club_files
from games.models import Club


@require_POST
@heavy
def download(request: HttpRequest, pk: int) -> HttpResponse:
    club = access.club(request, pk, change=True)
    job = start_job(
        make_website,
        {"club_id": club.pk, "initials": "initials" in request.POST},
        about=club,
        title=f"{club}: website",
        back_url=reverse("club-sharing", args=[pk]),
    )
    return redirect(job)


def make_website(run: Run, *, club_id: int, initials: bool) -> Outcome:
    files = club_files(
        Club.objects.get(pk=club_id),
        initials=initials,
        progress=lambda done, total: run.progress(done, total, "Making the pages"),
    )
    run.keep_file("euchre-website.zip", zipped(files.items()))
    return Outcome()
