"""How many games and byes a tournament's seating gives each player. A total for the night covers those."""

from collections import Counter
from typing import NamedTuple

from django.db.models import F
from django.db.models.functions import Coalesce

from games.features.common.queries.people import PERSON
from games.formats import three_handed
from games.models import Event, Seat


class RoundsSeated(NamedTuple):
    played: int
    byes: int


def rounds_seated(event: Event) -> dict[int, RoundsSeated]:
    """By player's or team's id, from the rounds that have begun and those that are only planned.

    Rounds that wait for results before they are seated are taken to have been games.
    """
    if event.kind != Event.Kind.TOURNAMENT:
        return {}
    stage = event.stages.earliest("number")
    seats = Seat.objects.filter(game__round__stage=stage, game__removal=None, from_position=0, fill_in=False)
    who: F | Coalesce = PERSON
    games_a_round = 1
    if stage.has_teams:
        who, games_a_round = F("team"), stage.settings.games
        seats = Seat.objects.filter(game__round__stage=stage, game__removal=None, from_position=0)
        met = set(seats.values_list("team", "game__round"))
        played = Counter(team for team, _ in met)
    else:
        played = Counter(seats.values_list(who, flat=True))
    byes = Counter(event.byes.filter(round__stage=stage).values_list(who, flat=True))
    present, here = {}, set()
    for number, entrant, is_fill_in in event.entrants.filter(present=True).values_list(
        "number", who, "fill_in"
    ):
        here.add(number)
        if not is_fill_in:
            present[number] = entrant
    rounds = list(stage.rounds.all())
    for round_ in rounds:
        if round_.begun:
            continue
        chart = round_.chart
        if not event.cards_printed_at and present.keys() - {*chart.seated, *chart.byes}:
            # The plan was made before everyone had arrived, so nobody played by it.
            return {}
        chart = three_handed.as_seated(chart, here, stage.settings.three_handed)
        played.update(present[number] for number in chart.seated if number in present)
        byes.update(present[number] for number in chart.byes if number in present)
    unseated = 0
    if stage.follows_results and not event.stages.filter(number__gt=stage.number).exists():
        unseated = max((stage.settings.rounds or 0) - len(rounds), 0)
    seated = {}
    for player in played.keys() | byes.keys():
        games = played[player]
        if player in present.values():
            games += unseated
        counted_byes = byes[player]
        if stage.has_teams and not stage.format_entry.byes_count:
            counted_byes = 0
        seated[player] = RoundsSeated(games * games_a_round, counted_byes * games_a_round)
    return seated
