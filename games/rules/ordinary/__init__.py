"""Ordinary euchre, where a card is turned up and the makers need most of the tricks. It is a `Method`."""

from games.rules.ordinary.checks import check, check_final
from games.rules.ordinary.keypad import buttons
from games.rules.ordinary.reach import reachable, why_out_of_reach
from games.rules.ordinary.scoring import awards, goes_out, points
from games.rules.ordinary.tricks import result
from games.rules.ordinary.wording import FIRST_LEAD, bidding, dealing, describe, ranks, score_rows

__all__ = [
    "FIRST_LEAD",
    "awards",
    "bidding",
    "buttons",
    "check",
    "check_final",
    "dealing",
    "describe",
    "goes_out",
    "points",
    "ranks",
    "reachable",
    "result",
    "score_rows",
    "why_out_of_reach",
]
