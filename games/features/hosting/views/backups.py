from tempfile import TemporaryFile

from django.http import FileResponse, HttpRequest
from django.utils import timezone
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from games.features.common import access
from games.features.hosting.services.backups.club import back_up_club


@require_GET
@never_cache
def club_backup(request: HttpRequest, pk: int) -> FileResponse:
    club = access.club(request, pk, change=True)
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    back_up_club(file, club=club)
    file.seek(0)
    name = f"{slugify(club.name) or 'club'}-backup-{timezone.localdate()}.zip"
    return FileResponse(file, as_attachment=True, filename=name, content_type="application/zip")
