"""Bid euchre, where every card is dealt and the highest bidder names trump. It is a `Method`."""

from games.rules.bid.keypad import buttons
from games.rules.bid.reach import check_final, reachable, why_out_of_reach
from games.rules.bid.scoring import awards, check, goes_out, points, result
from games.rules.bid.wording import FIRST_LEAD, bidding, dealing, describe, ranks, score_rows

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
