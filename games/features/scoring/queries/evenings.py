"""The people at a table over an evening of games."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.db.models.functions import Coalesce

from games.features.scoring.queries.games import Sheet, many_without_hands
from games.models import Game, Player, Seat


class EveningTotal(NamedTuple):
    name: str
    wins: int
    games: int
    #: None if only the winners of their games are known.
    points: int | None


def evening_totals(game: Game) -> list[EveningTotal]:
    """Each person's finished games at this table, most wins first."""
    seats = Seat.objects.filter(game__evening=game.evening, game__club=game.club_id, counted=True)
    totals: dict[int, EveningTotal] = {}
    for seat in seats.select_related("player__merged_into"):
        player = seat.player.resolved
        name, wins, games, points = totals.get(player.pk, EveningTotal(str(player), 0, 0, None))
        won = seat.last_occupant and seat.outcome == "W"
        if seat.points_for is not None:
            points = (points or 0) + seat.points_for
        totals[player.pk] = EveningTotal(name, wins + won, games + seat.last_occupant, points)
    return sorted(totals.values(), key=lambda total: (-total.wins, -(total.points or 0), total.name))


class Turn(NamedTuple):
    """At a table of five, who comes in after a game, and who gives up their seat."""

    comes_in: Player
    goes_out: Player
    seat: int


def next_turn(sheet: Sheet) -> Turn | None:
    """Whoever has played longest without a break goes out, so all sit out in turn. Of those, a loser does."""
    game = sheet.game
    if game.in_next is None:
        return None
    waiting = game.in_next.resolved
    seated = [seat.player.resolved for seat in sheet.occupants()]
    if waiting in seated:
        return None
    games = Game.objects.filter(evening=game.evening, club=game.club_id, in_next__isnull=False)
    sat_out = dict(games.order_by("pk").values_list(Coalesce("in_next__merged_into", "in_next"), "pk"))

    def claim_to_stay(seat: int) -> tuple[int, bool]:
        return sat_out.get(seated[seat].pk, 0), game.rules.side_of(seat) == game.winner

    seat = min(range(len(seated)), key=claim_to_stay)
    return Turn(waiting, seated[seat], seat)


def waiting_after(sheet: Sheet, players: Sequence[Player]) -> Player | None:
    """At a table of five, who sits out when these players play the game after this one."""
    if sheet.game.in_next is None:
        return None
    for player in (sheet.game.in_next, *(seat.player for seat in sheet.occupants())):
        if player.resolved not in players:
            return player.resolved
    return None


def others_of_evening(game: Game) -> list[Sheet]:
    """The table's other games, with their seats but not their hands."""
    return many_without_hands(
        Game.objects.filter(evening=game.evening, club=game.club_id).exclude(pk=game.pk)
    )


def who_could_sit(game: Game) -> QuerySet[Player]:
    """The club's roster or, for a quick game, whoever has played this evening."""
    if game.club_id:
        return Player.objects.filter(club=game.club_id, merged_into=None, retired=False).order_by("name")
    return Player.objects.filter(club=None, seats__game__evening=game.evening).distinct().order_by("name")
