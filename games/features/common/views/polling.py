"""Answering a live page's poll in one query, when nothing has changed."""

from django.http import HttpResponse
from django.utils.crypto import salted_hmac


def stamp_of(kind: str, pk: int, version: object) -> str:
    """Sign a version. Only a visitor who saw the page has its stamp, so a poll needs no access check."""
    return salted_hmac("poll", f"{kind} {pk} {version}").hexdigest()[:16]


def unchanged() -> HttpResponse:
    return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
