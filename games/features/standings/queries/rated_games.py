"""Stored results, as the games that ratings are worked out from."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from games.features.common.queries.people import PERSON
from games.models import Game, Seat
from games.rules import Ending, Rules
from games.standings.ratings import BID_POINTS, RatedGame, game_length


def rated_games(seats: QuerySet[Seat]) -> Iterator[tuple[int, RatedGame]]:
    """Those of these seats' games that say something of skill, each with its id."""
    seats = seats.filter(points_for__isnull=False)
    # A club has few distinct sets of rules and scores, so they come as text and each is parsed once.
    games = Game.objects.filter(pk__in=seats.filter(number=0).values("game")).values_list(
        "pk", Cast("house_rules", TextField()), Cast("scores", TextField()), "ending"
    )
    endings = {pk: scores_and_length(rules, scores, ending) for pk, rules, scores, ending in games.iterator()}
    rows = (
        seats.order_by("game_id")
        .annotate(person=PERSON)
        .values_list("game_id", "side", "person", "from_position", named=True)
    )
    for game_id, group in groupby(rows.iterator(), attrgetter("game_id")):
        if game_id in endings and (game := as_rated(list(group), *endings[game_id])):
            yield game_id, game


def as_rated(table: Sequence[Any], scores: tuple[float, ...], length: float) -> RatedGame | None:
    """`table` has the `side`, `person` and `from_position` of everyone who sat in a game with a score."""
    # A margin can't be split between a player and their mid-game substitute.
    if any(seat.from_position for seat in table):
        return None
    sides = [tuple(seat.person for seat in table if seat.side == side) for side in range(len(scores))]
    return RatedGame(sides, scores, length)


@lru_cache(maxsize=1024)
def scores_and_length(house_rules: str, scores: str, ending: str) -> tuple[tuple[float, ...], float]:
    """The rules and the scores are JSON, as they are stored."""
    rules = Rules(**json.loads(house_rules))
    unit = BID_POINTS if rules.is_bid else 1
    points = tuple(score / unit for score in json.loads(scores))
    target = rules.target and rules.target / unit
    return points, game_length(target, rules.hand_limit, points, bell=ending == Ending.BELL)
