"""The hands that a scorekeeper can pick from. They are worked out here, so that no page holds a rule."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

from games.rules.game import next_dealer
from games.rules.hand import Hand, Kind
from games.rules.house import Rules
from games.rules.scoring import Points, hand_awards, legal, score_hand


@dataclass(frozen=True)
class Choice:
    #: Names the choice in a form.
    code: str
    #: "calls" (two taps), "points" (one tap) or "rare".
    group: str
    label: str
    #: The hand that it records, with the dealer left out.
    hand: Hand
    points: Points
    #: For each seat that might have dealt, who deals next. `None` if that seat can't have dealt this hand.
    next_dealers: tuple[int | None, ...]


def _outcomes(rules: Rules, call: Hand) -> list[tuple[str, str, Hand]]:
    """The code, label and hand of each button for this call. Tricks are asked for only if they matter."""
    outcomes = [("made", "Made it", replace(call, result="made"))]
    if not legal(rules, outcomes[0][2]) and rules.table == "three-seven":
        outcomes = [
            ("made", "Made it", replace(call, result="made", tricks_between=(4, 5))),
            ("six", "Six", replace(call, tricks=6)),
        ]
    outcomes.append(("all", "All seven" if rules.tricks == 7 else "All five", replace(call, result="all")))

    euchred = replace(call, result="euchred")
    euchres = [("euchred", "Euchred", euchred)]
    if rules.table == "three-seven":
        one, other = (seat for seat in range(rules.seats) if seat != call.maker)
        euchres = [
            (f"euchred{one}", "Euchred", replace(euchred, best_defenders=(one,))),
            (f"euchred{other}", "Euchred", replace(euchred, best_defenders=(other,))),
            ("level", "Euchred", replace(euchred, best_defenders=(one, other))),
        ]
    for code, label, hand in euchres:
        if legal(rules, hand):
            outcomes.append((code, label, hand))
        else:
            outcomes.append((code, label, replace(hand, tricks_between=(1, rules.tricks_to_make - 1))))
            outcomes.append((f"{code}-none", "No tricks", replace(hand, tricks=0)))
    return outcomes


def _candidates(rules: Rules) -> list[tuple[str, str, str, Hand]]:
    seats = range(rules.seats)
    found = []
    for maker, alone in product(seats, (False, True)):
        for code, label, hand in _outcomes(rules, Hand(maker=maker, alone=alone)):
            found.append((f"{maker}-{code}{'-alone' if alone else ''}", "calls", label, hand))
    for award in sorted(hand_awards(rules), key=lambda points: (max(points), points[::-1])):
        found.append((f"points-{'-'.join(map(str, award))}", "points", f"+{max(award)}", Hand(points=award)))
    found += [
        (kind, "rare", label, Hand(kind=kind))
        for kind, label in (
            (Kind.THROWN_IN, "All passed"),
            (Kind.MISDEAL, "Misdeal"),
            (Kind.REDEAL, "Weak hand: redeal"),
            (Kind.BELL, "Time is up: end now"),
        )
    ]
    return found


@lru_cache(maxsize=256)
def choices(rules: Rules) -> dict[str, Choice]:
    """Every button of the keypad, by code. Rarer hands are built from their facts instead."""
    return {
        code: Choice(
            code,
            group,
            label,
            hand,
            score_hand(rules, hand),
            tuple(
                next_dealer(rules, hand, dealer) if legal(rules, replace(hand, dealer=dealer)) else None
                for dealer in range(rules.seats)
            ),
        )
        for code, group, label, hand in _candidates(rules)
        if legal(rules, hand)
    }
