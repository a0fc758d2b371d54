"""How the same sides have done against each other before."""

from collections import defaultdict

from django.db.models import Q

from games.features.common.queries.own_player import under_any_name
from games.features.common.queries.people import PERSON
from games.models import Game, Seat

_RESULTS = Seat.objects.filter(counted=True, last_occupant=True, forfeit=False).values_list(
    "game", "side", "outcome", PERSON
)
_CLUB_RESULTS = _RESULTS.filter(game__event__hidden=False)
_GAME_IDS = Seat.objects.values("game")


def earlier_wins(game: Game, seats: list[Seat]) -> list[int]:
    """Each side's wins in the club's earlier games between just these sides, leaving out forfeits.

    `seats` are this game's present occupants. A quick game looks only at its own evening.
    """
    sides: list[set[int]] = [set() for _ in range(game.rules.sides)]
    for seat in seats:
        sides[seat.side].add(seat.player.resolved.pk)
    results = _CLUB_RESULTS if game.club_id else _RESULTS.filter(game__evening=game.evening)
    first, second = (under_any_name(seat.player.resolved) for seat in seats[:2])
    shared = _GAME_IDS.filter(player__in=first, game__in=_GAME_IDS.filter(player__in=second))
    is_earlier = Q(game__date__lt=game.date) | Q(game__date=game.date, game__lt=game.pk)

    tables: dict[int, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    winning_sides = {}
    for pk, side, outcome, person in results.filter(is_earlier, game__in=shared):
        tables[pk][side].add(person)
        if outcome == "W":
            winning_sides[pk] = side

    wins = [0] * len(sides)
    for pk, side in winning_sides.items():
        table = tables[pk]
        if len(table) == len(sides) and all(players in sides for players in table.values()):
            wins[sides.index(table[side])] += 1
    return wins
