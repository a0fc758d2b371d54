"""Making a season's nights in one step, and taking back those that nobody has used."""

import datetime
from collections.abc import Callable, Collection, Iterator
from itertools import count, islice
from typing import Any

from games.features.clubs.services.events import delete_event
from games.features.common.services.base import Refused
from games.features.common.services.locks import changing_club, changing_season, check_open
from games.features.leagues.queries.nights import unused_nights
from games.features.leagues.services.seasons import following_name, repeat_night
from games.models import Actor, Event, Season
from games.rules import limits


def regular_dates(
    first: datetime.date, days_apart: int, off: Collection[datetime.date]
) -> Iterator[datetime.date]:
    dates = (first + datetime.timedelta(days=days_apart * step) for step in count())
    return (date for date in dates if date not in off)


def plan_nights(
    *,
    season: Season,
    actor: Actor,
    like: Event | Callable[..., Event],
    first_date: datetime.date,
    nights: int,
    days_apart: int = 7,
    dates_off: Collection[datetime.date] = (),
    **details: Any,
) -> list[Event]:
    """Make the nights. A date that has one already is left alone, so planning twice adds nothing.

    `like` is a night to copy, or a function that takes `create_event`'s arguments and makes the first.
    `details` are the time, place and note.
    """
    dates = list(islice(regular_dates(first_date, days_apart, dates_off), nights))
    if dates[-1].year > limits.LAST_YEAR:
        raise Refused(f"The last night would fall after {limits.LAST_YEAR}. Check the year.")
    with changing_club(season.club, actor) as club, changing_season(season, actor) as season:
        check_open(season)
        taken = set(season.events.filter(playoff=None).values_list("date", flat=True))
        in_order, made = sorted({*taken, *dates}), []
        for date in (date for date in dates if date not in taken):
            name = f"{'Week' if days_apart == 7 else 'Night'} {in_order.index(date) + 1}"
            if isinstance(like, Event):
                # A club that numbers its nights in its own way goes on doing so.
                is_next = like.season_id == season.pk and like.date < date
                if is_next and following_name(like.name) != like.name:
                    name = following_name(like.name)
                like = repeat_night(season=season, actor=actor, last=like, date=date, name=name, **details)
            else:
                like = like(club=club, actor=actor, season=season, name=name, date=date, **details)
            made.append(like)
        return made


def remove_unused_nights(*, season: Season, actor: Actor) -> int:
    """Delete the season's `unused_nights`, and say how many there were."""
    with changing_club(season.club, actor), changing_season(season, actor) as season:
        check_open(season)
        nights = list(unused_nights(season))
        for night in nights:
            delete_event(event=night, actor=actor)
        return len(nights)
