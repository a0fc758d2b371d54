"""Checking a name that someone typed."""

from games.features.common.services.base import Refused
from games.rules import limits


def checked_name(name: str, what: str, *, longest: int = limits.NAME_LENGTH) -> str:
    """The name with its spaces tidied, or a refusal. `what` is the thing named, such as "A club"."""
    name = " ".join(name.replace("\0", " ").split())
    if not name:
        raise Refused(f"{what} needs a name.")
    if len(name) > longest:
        raise Refused(f"“{name[:20]}…” is too long: a name can have {longest} characters.")
    return name
