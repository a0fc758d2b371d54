"""The titles that a player or a team has won, and how far they got in each season's playoffs."""

from functools import partial
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q
from django.urls import reverse

from games.features.common.queries.own_player import OwnIds, own_ids
from games.features.common.queries.publication import once_if_publishing
from games.features.scoring.queries.knockout import placings_in
from games.models import Award, Event, Player, Seat, Stage, Team
from games.rules.english import ordinal


class Title(NamedTuple):
    what: str
    where: str
    address: str


def titles_of(who: Player | Team) -> list[Title]:
    """The newest season's come first. A player shares a team's title if they played for it that season."""
    own = own_ids(who)
    found = sorted([*_awards(who, own), *_playoffs(who, own)], key=lambda pair: -pair[0])
    return list(dict.fromkeys(title for _, title in found))


def _awards(who: Player | Team, own: OwnIds) -> list[tuple[int, Title]]:
    awards = Award.objects.filter(season__club=who.club_id).select_related("season").order_by("pk")
    if isinstance(who, Team):
        awards = awards.filter(team=who)
    else:
        sat = Seat.objects.filter(player__in=own.players, team=OuterRef("team"))
        played_for_winner = Exists(sat.filter(game__event__season=OuterRef("season")))
        # Without the test for a team, every player's award would search this player's seats.
        awards = awards.filter(Q(player__in=own.players) | Q(Q(team__isnull=False), played_for_winner))
    return [
        (award.season_id, Title(award.title, award.season.name, award.season.get_absolute_url()))
        for award in awards
    ]


def _playoff_stages(club_id: int | None) -> list[Stage]:
    playoffs = Stage.objects.filter(event__club=club_id, event__playoff__isnull=False)
    playoffs = playoffs.exclude(event__state=Event.State.CANCELED)
    stages = list(playoffs.select_related("event__season").order_by("-pk"))
    for stage in (stage for stage in stages if stage.is_knockout and not stage.seeds):
        # Until the first round starts, a knockout's teams are only checked in.
        stage.seeds = list(stage.event.entrants.exclude(team=None).values_list("team", flat=True))
    return stages


def _playoffs(who: Player | Team, own: OwnIds) -> list[tuple[int, Title]]:
    stages = once_if_publishing(("playoffs", who.club_id), partial(_playoff_stages, who.club_id))
    teams = {stage.pk: who.pk for stage in stages} if isinstance(who, Team) else _teams_in(stages, own)
    theirs = [stage for stage in stages if len(stage.seeds) > 1 and teams.get(stage.pk) in stage.seeds]
    if not theirs:
        return []
    placings = placings_in(theirs)
    found = []
    for stage in theirs:
        event, places = stage.event, placings[stage.pk]
        where = f"{event}, {event.season}" if event.season else event.name
        what = _how_far(places[teams[stage.pk]], list(places.values()))
        found.append((event.season_id or 0, Title(what, where, reverse("event-rounds", args=[event.pk]))))
    return found


def _teams_in(stages: list[Stage], player: OwnIds) -> dict[int, int]:
    """By stage, the team that they sat for or, until it has been closed, that they belong to."""
    if not stages:
        return {}
    names, own = player
    listed = {one.pk: team for one in stages if not one.event.is_closed for team in one.seeds if team in own}
    sat = Seat.objects.filter(player__in=names, game__stage__in=stages).values_list("game__stage", "team")
    return listed | dict(sat)


def _how_far(place: int, everyone: list[int]) -> str:
    is_shared = everyone.count(place) > 1
    if place == 1:
        return "Still in" if is_shared else "Winner"
    return f"{'Tied ' * is_shared}{ordinal(place)}"
