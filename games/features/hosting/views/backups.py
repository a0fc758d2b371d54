import io

from django.http import HttpRequest, HttpResponseBase
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from games.features.common import access
from games.features.common.views.downloads import attachment, file_name
from games.features.common.views.heavy import heavy
from games.features.common.views.jobs import job_download
from games.features.hosting.services.backups.club import back_up_club, is_small, start_club_backup


@require_GET
@never_cache
@heavy
def club_backup(request: HttpRequest, pk: int) -> HttpResponseBase:
    club = access.club(request, pk, change=True)
    name = f"{club.name} backup {timezone.localdate()}"
    if is_small(club):
        back_up_club(file := io.BytesIO(), club=club)
        return attachment(name, [file.getvalue()], "zip")
    filename, back_url = file_name(name, "zip"), reverse("club-files", args=[pk])
    return job_download(request, lambda: start_club_backup(club, filename=filename, back_url=back_url))
