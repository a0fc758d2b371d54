"""Pointing at a page from a command, which can't know where `serve` is listening."""

from django.conf import settings


def address_of(path: str) -> str:
    if settings.PUBLIC_URL:
        return f"Open {settings.PUBLIC_URL}{path}"
    return (
        f"With `euchre-league serve` running, open http://localhost:8000{path} (change the port if you did)"
    )
