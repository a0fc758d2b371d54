"""A period is the games of a whole club, of one season or of one event."""

from games.models import Club, Event, Season

Period = Club | Season | Event


def club_of(period: Period) -> Club:
    return period if isinstance(period, Club) else period.club


def club_id_of(period: Period) -> int:
    return period.pk if isinstance(period, Club) else period.club_id
