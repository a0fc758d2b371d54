"""The points for a played hand."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

from games.rules.hand import Hand, IllegalHand, Points
from games.rules.house import Rules
from games.rules.ordinary.checks import check
from games.rules.ordinary.tricks import TrickSplit, possible_splits, result_for_tricks


def points(rules: Rules, hand: Hand) -> Points:
    splits = possible_splits(rules, hand)
    worth = {_award(rules, hand, split) for split in splits}
    if len(worth) == 1 and len({result_for_tricks(rules, split.makers) for split in splits}) == 1:
        return worth.pop()
    if len({split.makers for split in splits}) == 1:
        raise IllegalHand("tricks-needed", "Say how many tricks each defender took: it decides the points.")
    raise IllegalHand("tricks-needed", "Say how many tricks the makers took: it decides the points.")


def _award(rules: Rules, hand: Hand, split: TrickSplit) -> Points:
    assert hand.maker is not None
    makers = rules.side_of(hand.maker)
    if split.makers >= rules.tricks_to_make:
        made = _makers_points(rules, hand, split.makers)
        return tuple(made if side == makers else 0 for side in range(rules.sides))
    return tuple(
        0 if side == makers else _defenders_points(rules, hand, split, side) for side in range(rules.sides)
    )


def _makers_points(rules: Rules, hand: Hand, tricks: int) -> int:
    if tricks < rules.tricks:
        return rules.six_tricks_points if tricks == 6 else rules.made_points
    if rules.table == "three-seven":
        return rules.seven_tricks_points
    if rules.table == "three-dummy":
        return rules.dummy_march_points
    return max(rules.march_points, rules.loner_points) if hand.alone else rules.march_points


def _defenders_points(rules: Rules, hand: Hand, split: TrickSplit, side: int) -> int:
    if len(split.best_defenders) == 2:
        return rules.level_euchre_points
    if split.best_defenders and side not in split.best_defenders:
        return 0
    worth = [rules.euchre_points]
    if hand.alone:
        worth.append(rules.loner_euchred_points)
    if split.makers == 0:
        worth.append(rules.sweep_points)
    if (lone := hand.lone_defender) is not None and rules.side_of(lone) == side:
        took_all = hand.tricks_by_seat[lone] == rules.tricks if hand.tricks_by_seat else split.makers == 0
        if took_all or rules.lone_defence == "euchre":
            worth.append(rules.lone_defence_points)
    return max(worth)


def can_score(rules: Rules, hand: Hand) -> bool:
    """Whether a played hand is allowed, and says enough to decide its points."""
    try:
        check(rules, hand)
        points(rules, hand)
    except IllegalHand:
        return False
    return True


def goes_out(rules: Rules, hand: Hand) -> int | None:
    """Nobody: when two sides reach the target together, the higher score wins."""
    return None


def _every_award(rules: Rules) -> Iterator[Points]:
    seats = range(rules.seats)
    for maker, alone, lone_defender in product(seats, (False, True), (None, *seats)):
        hand = Hand(maker=maker, alone=alone, lone_defender=lone_defender)
        if not can_score(rules, replace(hand, result="all")):
            continue
        for split in possible_splits(rules, hand):
            yield _award(rules, hand, split)
        if lone_defender is not None and rules.sides > 2:
            # The third side can take a trick from a lone defender while the makers take none.
            third = next(s for s in range(rules.sides) if s not in map(rules.side_of, (maker, lone_defender)))
            by_seat = tuple({lone_defender: rules.tricks - 1, third: 1}.get(seat, 0) for seat in seats)
            yield _award(rules, replace(hand, tricks_by_seat=by_seat), TrickSplit(0))


@lru_cache(maxsize=256)
def awards(rules: Rules) -> frozenset[Points]:
    return frozenset(_every_award(rules))
