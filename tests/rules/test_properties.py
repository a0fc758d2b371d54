import random
from dataclasses import replace
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules import (
    TABLES,
    Hand,
    choices,
    hand_awards,
    legal,
    preset,
    reachable,
    replay,
    result_of,
    score_hand,
)
from games.rules.ending import ending_at
from tests.depth import DEEP


@st.composite
def house_rules(draw, longest=15):
    table = draw(st.sampled_from(list(TABLES)))
    target = draw(st.none() | st.integers(1, longest))
    fields = {
        "table": table,
        "target": target,
        "hand_limit": draw(
            st.integers(1, min(longest, 12)) if target is None else st.none() | st.integers(1, 8)
        ),
        "win_by": draw(st.integers(1, 2)) if target else 1,
        "play_off_ties": draw(st.booleans()),
        "stick_the_dealer": draw(st.booleans()),
        "weak_hand_redeal": draw(st.sampled_from([None, "three-low"])),
        "lone_defence": draw(st.sampled_from([None, "all-five", "euchre"])),
        "loner_euchred_points": draw(st.integers(2, 4)),
        "sweep_points": draw(st.sampled_from([2, 4])),
    }
    if table in ("partners", "six-handed"):
        fields["canadian_loner"] = draw(st.sampled_from([None, "first-round", "always"]))
    return preset("standard", **fields)


def exact_hands(rules, dealer=None, lone_defenders=(None,)):
    """Every legal played hand with all its tricks known, found by asking the engine about each."""
    seats = range(rules.seats)
    if rules.table == "three-seven":
        takes = [{"tricks_by_seat": (a, b, 7 - a - b)} for a in range(8) for b in range(8 - a)]
    else:
        takes = [{"tricks": tricks} for tricks in range(6)]
    hands = (
        Hand(maker=maker, alone=alone, dealer=dealer, lone_defender=defender, **take)
        for maker, alone, defender, take in product(seats, (False, True), lone_defenders, takes)
    )
    return [hand for hand in hands if legal(rules, hand)]


@given(house_rules(), st.integers(0, 10**6))
@settings(max_examples=150 if DEEP else 50)
def test_every_game_finished_by_played_hands_is_reachable(rules, seed):
    rng, hands = random.Random(seed), []
    pool = exact_hands(rules, lone_defenders=(None, *range(rules.seats)))
    while not (game := replay(rules, hands)).finished:
        hands.append(rng.choice(pool))
    assert reachable(rules, game.scores)


@given(house_rules(longest=4))
@settings(max_examples=40 if DEEP else 15)
def test_no_other_score_is_reachable(rules):
    highest, finals = 9, set()
    going = {(0,) * rules.sides}
    for played in range(1, highest * rules.sides + 1):
        after = {tuple(map(sum, zip(s, a, strict=True))) for s in going for a in hand_awards(rules)}
        after = {scores for scores in after if max(scores) <= highest}
        going = {scores for scores in after if not ending_at(rules, scores, played)}
        finals |= after - going
    every = product(range(highest + 1), repeat=rules.sides)
    assert {scores for scores in every if reachable(rules, scores)} == finals


@given(house_rules(), st.integers(0, 5))
@settings(max_examples=80 if DEEP else 30)
def test_the_keypad_offers_exactly_the_hands_that_the_engine_accepts(rules, dealer):
    dealer %= rules.seats
    offered = [c for c in choices(rules).values() if c.next_dealers[dealer] is not None]

    def told(hand):
        return hand.maker, hand.alone, result_of(rules, hand), score_hand(rules, hand)

    calls = [told(replace(c.hand, dealer=dealer)) for c in offered if c.group == "calls"]
    assert set(calls) == {told(hand) for hand in exact_hands(rules, dealer)}
    assert len(calls) == len(set(calls))
    amounts = product(range(6), repeat=rules.sides)
    assert {c.points for c in offered if c.group == "points"} == {
        p for p in amounts if legal(rules, Hand(points=p))
    }
    rare = {kind for kind in ("thrown-in", "redeal", "misdeal", "bell") if legal(rules, Hand(kind=kind))}
    assert {c.code for c in offered if c.group == "rare"} == rare
