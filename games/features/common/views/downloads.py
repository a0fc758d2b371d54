"""Tables as files that a browser saves."""

from collections.abc import Iterator

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from games.sheets.writing import WRITERS, Worksheet

_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(filename: str, table: Worksheet, format: str = "csv") -> StreamingHttpResponse:
    """`filename` is any text, such as "Spring league standings", and has no extension."""
    if format not in WRITERS:
        raise Http404
    return attachment(filename, WRITERS[format](table), format)


def attachment(filename: str, pieces: Iterator[bytes], format: str) -> StreamingHttpResponse:
    name = f"{slugify(filename, allow_unicode=True)[:100] or 'euchre'}.{format}"
    response = StreamingHttpResponse(pieces, content_type=_TYPES[format])
    response["Content-Disposition"] = content_disposition_header(True, name) or "attachment"
    return response
