"""Tokens that let a program read a private club."""

from games.features.common.services.base import Refused, log
from games.features.common.services.links import revoke
from games.features.common.services.locks import changing_club
from games.features.common.services.names import checked_name
from games.models import Actor, Club, Link
from games.rules import limits


def make_token(*, club: Club, actor: Actor, label: str) -> Link:
    """If the label has a token already, that one is returned, so a double click doesn't make two."""
    label = checked_name(label, "A token")
    with changing_club(club, actor):
        tokens = Link.objects.valid().filter(club=club, scope=Link.Scope.API)
        if known := tokens.filter(label=label).first():
            return known
        if tokens.count() >= limits.API_TOKENS_PER_CLUB:
            raise Refused(f"A club can have {limits.API_TOKENS_PER_CLUB} tokens. Revoke one first.")
        token = Link.objects.create(club=club, scope=Link.Scope.API, label=label)
        log(actor, "token.made", club, after={"link": token.pk})
        return token


def revoke_token(*, club: Club, actor: Actor, token: Link) -> None:
    with changing_club(club, actor):
        if token.revoked_at is None:
            revoke(token)
            log(actor, "token.revoked", club, before={"link": token.pk})
