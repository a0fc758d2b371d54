"""Answering a live page's poll in one query, when nothing has changed."""

from django.http import HttpResponse
from django.utils.crypto import salted_hmac


def stamp_of(kind: str, pk: int, version: object) -> str:
    """Only someone who was shown this version can hold its stamp, so a match needs no other check."""
    return salted_hmac("poll", f"{kind} {pk} {version}").hexdigest()[:16]


def unchanged() -> HttpResponse:
    return HttpResponse(status=204, headers={"Cache-Control": "no-store"})
