"""When a league on paper next meets. It plans no nights, since typing its totals makes each one."""

import datetime
from collections.abc import Collection, Sequence
from itertools import pairwise
from typing import Any

from django.utils import timezone

from games.features.clubs.queries.next_night import usual_gap
from games.features.clubs.queries.nights import CurrentEvents
from games.features.common.queries.own_player import own_ids
from games.features.leagues.queries.seasons import next_date
from games.features.news.queries.latest_nights import LatestNights
from games.features.news.queries.outings import Outing
from games.features.news.queries.own_nights import own_seasons
from games.models import Club, Event, Player, Season

_NIGHTS_COMPARED = 4


def usual_outings(
    club: Club, seasons: Sequence[Season], latest: LatestNights, current: CurrentEvents, me: Player | None
) -> list[Outing]:
    """One for each such league, soonest first. Somebody who plays in a league is given only their own."""
    planned = {night.season_id for night in current.tonight + current.coming}
    followed = {season.previous_id for season in seasons}
    found = []
    for season in seasons:
        last: Any = latest.of_season.get(season.pk)
        if season.closed_at or season.pk in planned | followed or last is None or not last.has_totals:
            continue
        if date := _usual_date(last, latest.dates[season.pk], latest.canceled[season.pk]):
            address = season.get_absolute_url()
            found.append(Outing(last, season.name, address, date, last.time, last.place, is_expected=True))
    if me and found and (theirs := own_seasons(club, own_ids(me))):
        found = [outing for outing in found if outing.event.season_id in theirs]
    return sorted(found, key=lambda outing: outing.date)


def _usual_date(
    last: Event, played: Sequence[datetime.date], canceled: Collection[datetime.date]
) -> datetime.date | None:
    """There is none for a league that keeps to no such day, or has let two go by without canceling them."""
    today = timezone.localdate()
    days = sorted({*played, *(day for day in canceled if day < today)})
    gap = usual_gap(days)
    gaps = [later - earlier for earlier, later in pairwise(days[-_NIGHTS_COMPARED:])]
    date = next_date(last, today, gap)
    gone_by = {last.date + gap * count for count in range(1, (date - last.date) // gap)}
    if (gaps and gap not in gaps) or len(gone_by.difference(canceled)) > 1:
        return None
    while date in canceled:
        date += gap
    return date
