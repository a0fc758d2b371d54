"""The sheets that a workbook needs, besides its games, to give the same standings in another club."""

import json
from typing import Any

from django.db.models import Q

from games.features.common.queries.periods import Period, club_of
from games.features.files.queries.records import events_in
from games.models import Event, Ruling, Season
from games.sheets.own_files import AdjustmentRow, RankingRow, TotalRow, own_sheet
from games.sheets.writing import Worksheet


def own_sheets(period: Period) -> list[Worksheet]:
    """Totals, adjustments and ranking. A sheet that would be empty is left out."""
    events = events_in(period).select_related("season")
    seasons = (
        [] if isinstance(period, Event) else [period] if isinstance(period, Season) else _seasons(period)
    )
    rulings = Ruling.objects.filter(Q(event__in=events) | Q(season__in=seasons), undone_at=None)
    totals, adjustments = [], []
    related = ("event__season", "season", "team", "player__merged_into")
    for ruling in rulings.select_related(*related).order_by("event__date", "pk").iterator():
        row = _where(ruling.event, ruling.season) | _who(ruling) | {"kind": ruling.kind}
        if ruling.kind in Ruling.WITHOUT_GAMES:
            totals.append(row | {"points": ruling.value, **ruling.counts})
        else:
            adjustments.append(row | {"value": ruling.value, "reason": ruling.reason})
    ranking = [
        {
            "season": season.name,
            "ranks_teams": season.ranks_teams,
            "scoring": json.dumps(season.scoring),
            "options": json.dumps(season.standings_options),
        }
        for season in seasons
    ]
    followed = {season.pk: season.standings_options for season in seasons}
    ranking += [
        _where(event) | {"options": json.dumps(event.standings_options)}
        for event in events
        if event.standings_options != followed.get(event.season_id or 0, {})
    ]
    sheets = ((TotalRow, totals), (AdjustmentRow, adjustments), (RankingRow, ranking))
    return [own_sheet(shape, rows) for shape, rows in sheets if rows]


def _seasons(period: Period) -> list[Season]:
    return list(club_of(period).seasons.order_by("pk"))


def _where(event: Event | None, season: Season | None = None) -> dict[str, Any]:
    if event is None:
        return {"season": str(season)}
    return {"season": str(event.season or ""), "event": event.name, "date": event.date, "event_id": event.uid}


def _who(ruling: Ruling) -> dict[str, Any]:
    if ruling.team:
        return {"team": ruling.team.name, "team_id": ruling.team.uid}
    assert ruling.player
    player = ruling.player.resolved
    return {"player": player.name, "note": player.note, "player_id": player.uid}
