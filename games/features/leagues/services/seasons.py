"""Opening a season, changing it, adding its nights, closing it and starting the next."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import F, Max, Q
from django.utils import timezone

from games.features.clubs.queries.holdings import holds_money
from games.features.clubs.services.canceling import can_be_canceled
from games.features.clubs.services.events import create_event, store_state
from games.features.common.queries.roster import name_key
from games.features.common.services.base import Refused, log
from games.features.common.services.locks import (
    changing_club,
    changing_season,
    check_open,
    lock_events,
)
from games.features.common.services.names import checked_name
from games.features.leagues.queries.divisions import places_of
from games.features.leagues.queries.season_awards import earned_awards
from games.features.money.services.fees import keep_inherited_fees
from games.features.scoring.services.settled import check_can_close
from games.features.standings.queries.worth import worth_history
from games.models import Actor, Award, Club, Event, Season
from games.rules import limits
from games.standings import CRITERIA, Options
from games.standings.season import Scoring


def _unused_name(club: Club, name: str, season: Season | None = None) -> str:
    """Files and commands find a season by its name, so no two in a club share one."""
    name = checked_name(name, "A season")
    others = club.seasons.exclude(pk=season.pk if season else 0).values_list("name", flat=True)
    if name_key(name) in map(name_key, others):
        raise Refused(f"This club already has a season called {name}. Give this one another name.")
    return name


def following_name(name: str) -> str:
    """ "Week 3" gives "Week 4", and "Winter 2026-27" gives "Winter 2027-28". Any other stays as it is."""
    numbered = re.search(r"(?i)(?:(?:week|night|round|season|league|no\.) |#)\d+$|\b\d{4}[-–/]\d{2,4}$", name)
    if numbered is None or re.search(r"\d[-/]\d+[-/]\d", name):
        return name
    ending = re.sub(r"\d+", lambda digits: f"{int(digits[0]) + 1:0{len(digits[0])}}", numbered[0])
    return (name[: numbered.start()] + ending)[: limits.NAME_LENGTH]


def _name_numbered_one(name: str) -> str:
    return name if following_name(name) == name else re.sub(r"(?<=[ #])\d{1,3}$", "1", name)


def _settings(season: Season) -> dict[str, Any]:
    fields = ("name", "ranks_teams", "scoring", "standings_options")
    return {"season": season.pk, **{name: getattr(season, name) for name in fields}}


def _for_teams(options: Options, club: Club) -> Options:
    """A team whose opponents never came has no average that night, so a forfeit gets a fixed score."""
    if options.forfeit != "average":
        return options
    return replace(options, forfeit="fixed", forfeit_points=club.rules.target or 10)


def create_season(
    *, club: Club, actor: Actor, name: str, scoring: Scoring | None = None, ranks_teams: bool = False
) -> Season:
    """A season that starts from the club's standings options."""
    with changing_club(club, actor) as club:
        options = Options.from_json(club.standings_options, teams=ranks_teams)
        if scoring and scoring.scheme in CRITERIA:
            options = options.led_by(scoring.scheme)
        if ranks_teams:
            options = _for_teams(options, club)
        season = Season.objects.create(
            club=club,
            name=_unused_name(club, name),
            ranks_teams=ranks_teams,
            scoring=(scoring or Scoring()).as_json(),
            standings_options=options.as_json(teams=ranks_teams),
        )
        log(actor, "season.created", club, after=_settings(season))
        return season


def update_season(
    *, season: Season, actor: Actor, name: str, ranks_teams: bool, scoring: Scoring, options: Options
) -> None:
    """Save the settings. Open nights that had the season's old options get the new ones too."""
    with changing_club(season.club, actor) as club, changing_season(season, actor) as season:
        check_open(season)
        if season.ranks_teams and not ranks_teams and season.events.filter(kind=Event.Kind.FIXTURES).exists():
            raise Refused("This season has a schedule, so it ranks teams.")
        before = _settings(season)
        if ranks_teams and not season.ranks_teams:
            options = _for_teams(options, club)
        season.name, season.ranks_teams = _unused_name(club, name, season), ranks_teams
        season.scoring, season.standings_options = scoring.as_json(), options.as_json(teams=ranks_teams)
        if before == _settings(season):
            return
        season.save()
        lock_events(season)
        following = []
        for pk, its_options in season.events.filter(state=Event.State.OPEN).values_list(
            "pk", "standings_options"
        ):
            if its_options == before["standings_options"]:
                following.append(pk)
        nights = season.events.filter(pk__in=following)
        nights.update(standings_options=season.standings_options, version=F("version") + 1)
        log(actor, "season.changed", club, before=before, after=_settings(season))


def delete_season(*, season: Season, actor: Actor) -> None:
    with changing_season(season, actor) as season:
        if season.events.exists():
            raise Refused("This season has nights. Delete them, or move them to another season, first.")
        if holds_money(season):
            raise Refused("This season's pot holds money or has paid some out, so it can't be deleted.")
        if strike := season.strike_outs.exclude(removals=None).first():
            raise Refused(f"Games of {strike.team} were struck out in this season. Undo that first.")
        log(actor, "season.deleted", season.club, before=_settings(season))
        season.delete()


def _options_to_repeat(last: Event, season: Season) -> dict[str, Any]:
    """A closed night misses its season's changes. If this one ever missed one, the next night catches up."""
    options: dict[str, Any] = last.standings_options
    if options == season.standings_options:
        return options
    choices = last.changes.filter(game=None, action__in=["event.created", "standings.options"])
    since_chosen = season.club.changes.filter(
        Q(after__season=season.pk) | Q(after__season=last.season_id),
        game=None,
        action="season.changed",
        pk__gt=choices.aggregate(latest=Max("pk", default=0))["latest"],
    )
    if options in since_chosen.values_list("before__standings_options", flat=True):
        options = season.standings_options
    return options


def repeat_night(*, season: Season, actor: Actor, last: Event, date: datetime.date, **changes: Any) -> Event:
    """A new night with the kind, format, rules, options, time and place of `last`. Asked twice, it makes one.

    `changes` are any of its name, time, place and note.
    """
    if last.season_id not in {season.pk, season.previous_id} - {None} or last.kind == Event.Kind.FIXTURES:
        raise Refused("Only one of this season's casual nights or tournaments can be repeated.")
    with changing_season(season, actor) as season:
        check_open(season)
        if made := season.events.filter(date=date, pk__gt=last.pk, kind=last.kind, playoff=None).first():
            return made
        stage = last.stages.earliest("number")
        name = following_name(last.name) if last.season_id == season.pk else _name_numbered_one(last.name)
        return create_event(
            club=season.club,
            actor=actor,
            season=season,
            date=date,
            kind=last.kind,
            rules=stage.rules,
            format=stage.format,
            options=stage.options,
            standings_options=_options_to_repeat(last, season),
            confirm_results=last.confirm_results,
            **{"name": name, "time": last.time, "place": last.place, **changes},
        )


def close_season(
    *,
    season: Season,
    actor: Actor,
    champion: int | None = None,
    extra: Sequence[tuple[str, int]] = (),
    despite: str | None = None,
) -> None:
    """Close the season's nights and record its awards.

    `champion` is the organizer's own choice, if any. `extra` lists more awards, as a title and a winner.
    `despite` is as in `close_event`.
    """
    with changing_season(season, actor) as season:
        if season.closed_at:
            return
        lock_events(season)
        check_can_close(season, despite)
        automatic = (
            {name_key(award.title) for award in earned_awards(season, champion=champion)} if extra else ()
        )
        for title in (title for title, _ in extra if name_key(title) in automatic):
            raise Refused(f"The season already has an award called “{title}”. Give yours another name.")
        # First, since ending the nights may cancel playoffs that the closing page said were undecided.
        awards = Award.objects.bulk_create(earned_awards(season, champion=champion, extra=extra))
        nights = list(season.events.filter(state=Event.State.OPEN).order_by("pk"))
        # A night that was still to come, and has no result, will not be played.
        unplayed = set(season.events.filter(can_be_canceled(), date__gte=timezone.localdate()))
        store_state([night for night in nights if night in unplayed], actor, Event.State.CANCELED)
        store_state([night for night in nights if night not in unplayed], actor, Event.State.OVER)
        season.closed_at = timezone.now()
        season.save(update_fields=["closed_at"])
        after = {"season": season.pk, "nights": [event.pk for event in nights], "awards": _logged(awards)}
        log(actor, "season.closed", season.club, after=after)


def _logged(awards: Sequence[Award]) -> list[dict[str, Any]]:
    return [{"player": award.player_id, "team": award.team_id} for award in awards]


def reopen_season(*, season: Season, actor: Actor) -> None:
    """Take back its awards, and reopen the nights that closing it closed."""
    with changing_season(season, actor) as season:
        if not season.closed_at:
            return
        closing = season.club.changes.filter(action="season.closed", after__season=season.pk).last()
        nights = closing.after["nights"] if closing and closing.after else []
        lock_events(season)
        closed = season.events.filter(pk__in=nights).exclude(state=Event.State.OPEN)
        store_state(list(closed.order_by("pk")), actor, Event.State.OPEN)
        before = {"season": season.pk, "awards": _logged(list(season.awards.order_by("pk")))}
        season.awards.all().delete()
        season.closed_at = None
        season.save(update_fields=["closed_at"])
        log(actor, "season.reopened", season.club, before=before)


def start_next_season(
    *, season: Season, actor: Actor, name: str, places: Mapping[int, int] | None = None
) -> Season:
    """Make a season with the same teams, divisions and settings. If it exists already, return that one.

    `places` gives the number of the division for each team that moves. A team that was struck out stays out.
    """
    with changing_club(season.club, actor) as club, changing_season(season, actor) as season:
        if made := Season.objects.filter(previous=season).first():
            return made
        keep_inherited_fees(season)
        following = Season.objects.create(
            club=club,
            name=_unused_name(club, name),
            previous=season,
            ranks_teams=season.ranks_teams,
            scoring=season.scoring,
            standings_options=season.standings_options,
        )
        for usual in worth_history(club):
            if usual.season_id == season.pk:
                club.usual_worths.create(season=following, since=usual.since, worth=usual.worth)
        teams = list(season.teams.exclude(strike_outs__season=season).values_list("pk", flat=True))
        following.teams.set(teams)
        placed = {**places_of(season), **(places or {})}
        for one in season.divisions.all():
            division = following.divisions.create(number=one.number, name=one.name)
            division.teams.set(team for team in teams if placed.get(team) == one.number)
        log(actor, "season.created", club, after=_settings(following))
        return following
