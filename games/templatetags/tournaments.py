"""Showing a tournament's tables and its clock."""

from collections.abc import Sequence
from itertools import groupby

from django import template

from games.features.tournaments.queries.desk import game_status
from games.features.tournaments.queries.plan import TablePlan
from games.models import Event, Game

register = template.Library()


@register.inclusion_tag("tournaments/status_badge.html")
def status_badge(event: Event, game: Game) -> dict[str, object]:
    return {"status": game_status(event, game)}


@register.filter
def side_lines(table: TablePlan) -> list[tuple[str, str, int | str, bool]]:
    """Each side's name, a team's players, its score once there is one, and whether it won."""
    game = table.game
    return [
        (
            name,
            players,
            game.shown_scores[side] if game and game.entries else "",
            bool(game and game.winner == side),
        )
        for side, (name, players) in enumerate(zip(table.sides, table.players, strict=True))
    ]


@register.filter
def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"


@register.filter
def in_runs(numbers: Sequence[int]) -> str:
    """Lists ascending numbers, and shortens each run of three or more: "1, 2, 5 to 9"."""
    parts: list[str] = []
    for _, group in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in group]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return ", ".join(parts)
