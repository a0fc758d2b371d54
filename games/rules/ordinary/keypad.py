"""The keypad's buttons: who called and what happened, or only who scored."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from games.rules.buttons import Button
from games.rules.hand import Hand
from games.rules.house import Rules
from games.rules.ordinary.scoring import awards, can_score


def _outcomes(rules: Rules, call: Hand) -> list[tuple[str, str, Hand]]:
    """The code, label and hand of each button for this call. Tricks are asked for only if they matter."""
    outcomes = [("made", "Made it", replace(call, result="made"))]
    if not can_score(rules, outcomes[0][2]) and rules.table == "three-seven":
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
        if can_score(rules, hand):
            outcomes.append((code, label, hand))
        else:
            outcomes.append((code, label, replace(hand, tricks_between=(1, rules.tricks_to_make - 1))))
            outcomes.append((f"{code}-none", "No tricks", replace(hand, tricks=0)))
    return outcomes


def buttons(rules: Rules) -> Iterator[Button]:
    seats = range(rules.seats)
    for maker, alone in product(seats, (False, True)):
        for code, label, hand in _outcomes(rules, Hand(maker=maker, alone=alone)):
            yield Button(f"{maker}-{code}{'-alone' if alone else ''}", "calls", label, hand)
    if rules.canadian_loner and rules.anyone_alone:
        for maker in seats:
            for dealer in rules.partners_of(maker):
                for code, label, hand in _outcomes(rules, Hand(maker=maker, alone=True, loner=dealer)):
                    yield Button(f"{maker}-{code}-alone-{dealer}", "takeover", label, hand, dealer=dealer)
    for award in sorted(awards(rules), key=lambda points: (max(points), points[::-1])):
        yield Button(f"points-{'-'.join(map(str, award))}", "points", f"+{max(award)}", Hand(points=award))
