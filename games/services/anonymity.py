"""Taking a player's name out of everything that holds it, with no change to any result."""

import json
import re
from collections.abc import Callable
from typing import Any

from django.db.models import Q

from games.models import Actor, Award, Club, Fixture, Game, Hand, Player, Ruling, Team
from games.rules import limits
from games.services.base import log
from games.services.players import changing_player, with_aliases

SENTENCES = {"player.anonymised": "Made a player anonymous"}
_REVIEW = "This game was marked for review. The note named a player who is now anonymous."

Scrub = Callable[[str], str]


def _scrubber(names: set[str], label: str) -> Scrub:
    spellings = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    pattern = re.compile(rf"(?<!\w)(?:{spellings})(?!\w)", re.IGNORECASE)
    return lambda text: pattern.sub(label, text)


def _fitted(reason: str) -> str:
    """The label may be longer than the name it replaced."""
    return reason[: limits.REASON_LENGTH]


def _scrub_reasons(value: Any, scrub: Scrub) -> Any:
    """Reasons are the only words of an organiser's that hands and the log hold."""
    if isinstance(value, list):
        return [_scrub_reasons(item, scrub) for item in value]
    if isinstance(value, dict):
        return {
            key: _fitted(scrub(item))
            if key == "reason" and isinstance(item, str)
            else _scrub_reasons(item, scrub)
            for key, item in value.items()
        }
    return value


def make_anonymous(*, player: Player, actor: Actor) -> None:
    """This covers those merged into the player too, and can't be undone."""
    with changing_player(player, actor):
        club = player.club
        assert club is not None
        if player.anonymous:
            return
        ids = with_aliases(player)
        selves = list(Player.objects.filter(pk__in=ids))
        names = {spelling for one in selves for spelling in (str(one), one.name)}
        # Around their own games and teams, a first name or a surname alone means them too.
        parts = {part for one in selves for part in re.findall(r"[^\W\d][\w'’-]{2,}", one.name)}
        label = f"Anonymous {player.pk}"
        anywhere, nearby = _scrubber(names, label), _scrubber(names | parts, label)

        theirs = Game.objects.filter(Q(seats__player__in=ids) | Q(seats__stands_in_for__in=ids))
        # A note about a game's cards can hold nicknames and misspellings, which no search would find.
        theirs.exclude(review="").update(review=_REVIEW)
        game_ids = set(theirs.values_list("pk", flat=True))
        _scrub_games(club, lambda game: nearby if game in game_ids else anywhere)
        _scrub_teams(ids, nearby)
        club.uploads.all().delete()
        _scrub_seasons(club, ids, anywhere, nearby)
        for ruling in Ruling.objects.filter(Q(event__club=club) | Q(season__club=club)).exclude(reason=""):
            reason = (nearby if ruling.player_id in ids else anywhere)(ruling.reason)
            if reason != ruling.reason:
                Ruling.objects.filter(pk=ruling.pk).update(reason=_fitted(reason))
        for one in selves:
            one.name, one.note, one.anonymous = f"Anonymous {one.pk}", "", True
            one.save(update_fields=["name", "note", "anonymous"])
        player.refresh_from_db()
        log(actor, "player.anonymised", club, after={"player": player.pk})


def _scrub_games(club: Club, scrub_for: Callable[[int | None], Scrub]) -> None:
    for game in club.games.exclude(review="").exclude(review=_REVIEW):
        if (review := scrub_for(game.pk)(game.review)) != game.review:
            Game.objects.filter(pk=game.pk).update(review=review)
    for hand in Hand.objects.filter(game__club=club, facts__contains='"reason"'):
        facts = json.dumps(_scrub_reasons(json.loads(hand.facts), scrub_for(hand.game_id)))
        if Hand.decode(facts) != hand.value:
            Hand.objects.filter(pk=hand.pk, facts=hand.facts).update(facts=Hand.encode(Hand.decode(facts)))
    for change in club.changes.filter(Q(before__icontains="reason") | Q(after__icontains="reason")):
        before, after = _scrub_reasons([change.before, change.after], scrub_for(change.game_id))
        if (before, after) != (change.before, change.after):
            change.before, change.after = before, after
            change.save(update_fields=["before", "after"])


def _scrub_seasons(club: Club, ids: list[int], anywhere: Scrub, nearby: Scrub) -> None:
    """An award can be named after someone, and a fixture played at their house."""
    awards = Award.objects.filter(season__club=club)
    for title in set(awards.values_list("title", flat=True)):
        awards.filter(title=title).update(title=anywhere(title)[: limits.NAME_LENGTH])
    fixtures = Fixture.objects.filter(event__club=club).exclude(place="")
    theirs = fixtures.filter(Q(match__home__members__in=ids) | Q(match__away__members__in=ids))
    for rows, scrub in ((fixtures, anywhere), (theirs, nearby)):
        for place in set(rows.values_list("place", flat=True)):
            rows.filter(place=place).update(place=scrub(place)[: limits.NAME_LENGTH])


def _scrub_teams(ids: list[int], scrub: Scrub) -> None:
    for team in Team.objects.filter(Q(members__in=ids) | Q(seats__player__in=ids)).distinct():
        others = {str(member) for member in team.members.exclude(pk__in=ids)}
        name = " & ".join(part if part in others else scrub(part) for part in team.name.split(" & "))
        Team.objects.filter(pk=team.pk).update(name=name[: limits.TEAM_NAME_LENGTH])
