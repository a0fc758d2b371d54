"""Showing a tournament's tables and its clock."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.models import Event, Game
from games.queries.desk import game_status
from games.queries.plan import TablePlan

register = template.Library()


@register.simple_tag
def status_badge(event: Event, game: Game) -> SafeString:
    status = game_status(event, game)
    return format_html('<span class="badge {}">{}</span>', status.tone, status.text)


@register.filter
def side_lines(table: TablePlan) -> list[tuple[str, int | str, bool]]:
    """Each side's name, its score once there is one, and whether it won."""
    game = table.game
    return [
        (name, game.scores[side] if game and game.entries else "", bool(game and game.winner == side))
        for side, name in enumerate(table.sides)
    ]


@register.filter
def minutes_and_seconds(seconds: int) -> str:
    return f"{seconds // 60}:{seconds % 60:02}"
