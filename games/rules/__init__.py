"""The rules of euchre: house rules, scoring a hand, and replaying a game."""

from games.rules.alike import combine
from games.rules.buttons import Bid
from games.rules.choices import Choice, choices
from games.rules.credit import Credit, credit
from games.rules.ending import Ending
from games.rules.final import check_final_score, reachable, why_unreachable
from games.rules.game import Line, Replay, next_dealer, replay
from games.rules.hand import CALLS, DEALT_KINDS, JOKER, NO_TRUMP, SUITS, Hand, IllegalHand, Kind, Points
from games.rules.house import PRESETS, TABLES, Rules, UnplayableRules, preset
from games.rules.reseating import reseated, splits_partners
from games.rules.scoring import hand_awards, legal, result_of, score_hand

__all__ = [
    "CALLS",
    "DEALT_KINDS",
    "JOKER",
    "NO_TRUMP",
    "PRESETS",
    "SUITS",
    "TABLES",
    "Bid",
    "Choice",
    "Credit",
    "Ending",
    "Hand",
    "IllegalHand",
    "Kind",
    "Line",
    "Points",
    "Replay",
    "Rules",
    "UnplayableRules",
    "check_final_score",
    "choices",
    "combine",
    "credit",
    "hand_awards",
    "legal",
    "next_dealer",
    "preset",
    "reachable",
    "replay",
    "reseated",
    "result_of",
    "score_hand",
    "splits_partners",
    "why_unreachable",
]
