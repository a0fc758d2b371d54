"""A game's score, hand by hand."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.features.common import access
from games.features.scoring.queries.games import load_sheet
from games.rules import Kind, words
from games.standings.charts import line_chart

_NOT_HANDS: dict[str, str] = {Kind.FINAL: "End", Kind.ADJUSTMENT: "Adj."}


@require_safe
def game_chart(request: HttpRequest, ref: str) -> HttpResponse:
    game = access.game(request, ref).game
    sheet = load_sheet(game)
    sides = sheet.side_names()
    rows, played = [], 0
    for entry, line in zip(sheet.live, sheet.replay.lines, strict=True):
        hand = line.hand
        if not line.after_the_end and (hand.counts_as_played or hand.kind in _NOT_HANDS):
            played += hand.counts_as_played
            sentence = words.sentence(game.rules, hand, sheet.names(entry.position))
            rows.append((_NOT_HANDS.get(hand.kind, str(played)), line.scores, sentence))
    lines = [(name, [0, *(scores[side] for _, scores, _ in rows)]) for side, name in enumerate(sides)]
    chart = line_chart(["0", *(row[0] for row in rows)], lines, rule=game.rules.target) if played else None
    context = {"game": game, "ref": ref, "sides": sides, "rows": rows, "chart": chart}
    return render(request, "statistics/game_chart.html", context)
