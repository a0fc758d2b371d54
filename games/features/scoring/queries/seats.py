"""One game's seats with their players, as every tap and every drawing of a game reads them.

It gives what `select_related("player__merged_into")` would, whose SQL Django is slow to write each time.
"""

from games.models import Player, Seat

_FIELDS = Player._meta.concrete_fields
_PLAYERS = ", ".join(
    f'{who}."{one.column}" AS {who}_{one.attname}' for who in ("own", "kept") for one in _FIELDS
)
_SEATS = f"""
    SELECT s.*, {_PLAYERS} FROM games_seat s
    JOIN games_player own ON own.id = s.player_id LEFT JOIN games_player kept ON kept.id = own.merged_into_id
    WHERE s.game_id = %s ORDER BY s.number, s.from_position
"""


def seats_of(game: int) -> list[Seat]:
    seats = list(Seat.objects.raw(_SEATS, [game]))
    for seat in seats:
        player, kept = _take_player(seat, "own"), _take_player(seat, "kept")
        assert player
        player.merged_into = kept
        seat.player = player
    return seats


def _take_player(seat: Seat, who: str) -> Player | None:
    stored = {one: vars(seat).pop(f"{who}_{one.attname}") for one in _FIELDS}
    if stored[Player._meta.pk] is None:
        return None
    values = [
        value if value is None or one.is_relation else one.to_python(value) for one, value in stored.items()
    ]
    return Player.from_db("default", [one.attname for one in _FIELDS], values)
