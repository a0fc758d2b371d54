"""The rules of euchre: house rules, scoring a hand, and replaying a game."""

from games.rules.alike import combine
from games.rules.choices import Choice, choices
from games.rules.credit import Credit, credit
from games.rules.ending import Ending, reachable, why_unreachable
from games.rules.game import Line, Replay, check_final_score, next_dealer, replay
from games.rules.hand import DEALT_KINDS, JOKER, NO_TRUMP, SUITS, Hand, IllegalHand, Kind
from games.rules.house import PRESETS, TABLES, Rules, UnplayableRules, preset
from games.rules.reseating import reseated, splits_partners
from games.rules.scoring import Points, hand_awards, legal, score_hand
from games.rules.tricks import result_of

__all__ = [
    "DEALT_KINDS",
    "JOKER",
    "NO_TRUMP",
    "PRESETS",
    "SUITS",
    "TABLES",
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
