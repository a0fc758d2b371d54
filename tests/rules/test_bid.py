import random
from itertools import product

import pytest

from games.rules import (
    Hand,
    IllegalHand,
    UnplayableRules,
    check_final_score,
    choices,
    hand_awards,
    preset,
    reachable,
    replay,
    score_hand,
    sheet,
    words,
)
from games.rules.ending import ending_at
from tests.depth import DEEP

EIGHT, SIX = preset("bid-euchre"), preset("bid-euchre-six")
NAMES = ["Ann", "Bob", "Cy", "Di"]


@pytest.mark.parametrize(
    ("rules", "facts", "points"),
    [
        (EIGHT, {"maker": 0, "bid": 5, "tricks": 4}, (-5, 4)),
        (EIGHT, {"maker": 3, "bid": 5, "tricks": 6, "trump": "N"}, (2, 6)),
        (EIGHT, {"maker": 0, "bid": 1, "tricks": 1}, (1, 7)),
        (EIGHT, {"maker": 0, "bid": 8, "result": "made"}, (8, 0)),
        (EIGHT, {"maker": 0, "call": "moon", "tricks": 8}, (24, 0)),
        (EIGHT, {"maker": 1, "call": "two-cards", "result": "made"}, (0, 12)),
        (EIGHT, {"maker": 2, "call": "one-card", "tricks": 7}, (-18, 1)),
        (EIGHT, {"points": (-5, 4)}, (-5, 4)),
        (EIGHT, {"maker": None}, (0, 0)),
        (SIX, {"maker": 1, "bid": 3, "tricks": 2}, (4, -3)),
        (SIX, {"maker": 1, "call": "moon", "tricks": 6}, (0, 12)),
        (preset("bid-euchre", made_bid_scores="bid"), {"maker": 0, "bid": 4, "tricks": 7}, (4, 1)),
        (preset("bid-euchre", defenders_score=False), {"maker": 0, "bid": 4, "result": "euchred"}, (-4, 0)),
        (preset("bid-euchre", renege="both"), {"kind": "renege", "offender": 1, "call": "moon"}, (4, -4)),
    ],
)
def test_what_a_hand_scores(rules, facts, points):
    assert score_hand(rules, Hand(**facts)) == points


@pytest.mark.parametrize(
    ("rules", "facts", "code"),
    [
        (preset(), {"maker": 0, "bid": 3, "tricks": 3}, "not-bid-euchre"),
        (preset(), {"maker": 0, "call": "moon", "tricks": 5}, "not-bid-euchre"),
        (EIGHT, {"maker": 0, "tricks": 5}, "bid-needed"),
        (EIGHT, {"maker": 0, "bid": 9, "tricks": 5}, "impossible-bid"),
        (EIGHT, {"maker": 0, "bid": 0, "tricks": 5}, "impossible-bid"),
        (EIGHT, {"maker": 0, "bid": 5, "call": "moon", "tricks": 8}, "bid-and-call"),
        (EIGHT, {"maker": 0, "bid": 5, "result": "made"}, "tricks-needed"),
        (EIGHT, {"maker": 0, "bid": 5, "tricks": 4, "result": "made"}, "tricks-disagree"),
        (EIGHT, {"maker": 0, "bid": 5, "tricks": 5, "alone": True}, "alone-needs-call"),
        (EIGHT, {"maker": 0, "bid": 5, "tricks": 5, "upcard_suit": "H"}, "no-upcard"),
        (EIGHT, {"maker": 0, "call": "moon", "tricks_by_seat": (7, 0, 1, 0)}, "impossible-tricks"),
        (EIGHT, {"points": (5, 4)}, "impossible-points"),
        (SIX, {"maker": 0, "bid": 2, "tricks": 5}, "impossible-bid"),
        (SIX, {"maker": 0, "bid": 3, "tricks": 7}, "impossible-tricks"),
        (SIX, {"maker": 0, "call": "one-card", "tricks": 6}, "unknown-call"),
        (SIX, {"maker": None}, "dealer-is-stuck"),
    ],
)
def test_what_is_refused(rules, facts, code):
    with pytest.raises(IllegalHand) as refusal:
        score_hand(rules, Hand(**facts))
    assert refusal.value.code == code


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("standard", "moon_points", 12),
        ("bid-euchre", "canadian_loner", "always"),
        ("bid-euchre", "table", "six-handed"),
        ("bid-euchre-six", "lowest_bid", 7),
        ("standard", "joker_up_dealer_calls", True),
    ],
)
def test_rules_that_cannot_be_played_are_refused_by_name(name, field, value):
    with pytest.raises(UnplayableRules, match=field):
        preset(name, **{field: value})


@pytest.mark.parametrize(
    ("before", "hand", "scores", "winner"),
    [
        ((29, 31), Hand(maker=0, bid=3, tricks=3), (32, 34), 0),
        ((28, 30), Hand(maker=0, bid=3, tricks=4), (32, 32), 0),
        ((31, 28), Hand(points=(2, 4)), (33, 32), 1),
        ((29, 31), Hand(points=(3, 3)), (32, 34), 1),
        ((20, 31), Hand(maker=0, bid=3, tricks=5), (25, 32), 1),
        ((31, 31), Hand(maker=0, bid=3, tricks=2), (28, 35), 1),
    ],
)
def test_the_makers_win_when_both_sides_reach_the_target(before, hand, scores, winner):
    game = replay(SIX, [Hand(kind="adjustment", points=before, reason="Carried over"), hand, hand])
    assert (game.scores, game.winner, game.lines[-1].after_the_end) == (scores, winner, True)


def test_a_final_score_can_say_who_made_the_last_bid():
    assert replay(SIX, [Hand(kind="final", points=(32, 34), maker=0)]).winner == 0
    assert replay(SIX, [Hand(kind="final", points=(32, 34))]).winner == 1
    assert replay(SIX, [Hand(kind="final", points=(25, 32), maker=0)]).winner == 1
    with pytest.raises(IllegalHand, match="Say who made the last bid"):
        check_final_score(SIX, Hand(kind="final", points=(32, 32)))
    with pytest.raises(IllegalHand, match="on a bid that this side made"):
        check_final_score(SIX, Hand(kind="final", points=(32, 35), maker=0))


def test_final_scores_from_paper():
    assert all(reachable(EIGHT, scores) for scores in [(192, 0), (-192, 8), (32, 32), (-3, 2)])
    assert not any(reachable(EIGHT, scores) for scores in [(191, 0), (193, 0), (-192, 7), (100, 100)])
    assert all(reachable(SIX, scores) for scores in [(43, -20), (32, 32), (34, 34), (32, -999)])
    assert not any(reachable(SIX, scores) for scores in [(44, 0), (31, 31), (35, 35), (32, -1000)])
    assert reachable(SIX, (-4, 12), bell=True)


ENDINGS = [
    {"target": None, "hand_limit": 2},
    {"target": None, "hand_limit": 2, "play_off_ties": True},
    {"target": 7, "hand_limit": 3, "defenders_score": False},
    {"target": 7, "win_by": 2},
    {"target": 5, "made_bid_scores": "bid", "lowest_bid": 5},
]


@pytest.mark.parametrize("changes", ENDINGS)
def test_reachable_agrees_with_trying_every_game(changes):
    rules, edge = preset("bid-euchre-six", **changes), 40
    finals, seen, going = set(), set(), {((0, 0), 0)}
    while going:
        seen |= going
        after = {
            ((a + x, b + y), min(played + 1, rules.hand_limit or 0))
            for (a, b), played in going
            for x, y in hand_awards(rules)
            if max(abs(a + x), abs(b + y)) <= edge
        }
        ended = {
            (scores, played)
            for scores, played in after
            if ending_at(rules, scores, played) or (rules.win_by == 1 and min(scores) >= (rules.target or 99))
        }
        finals |= {scores for scores, _ in ended}
        going = after - ended - seen
    box = set(product(range(-20, 21), repeat=2))
    assert {scores for scores in box if reachable(rules, scores)} == finals & box


@pytest.mark.parametrize("rules", [EIGHT, SIX])
def test_every_game_played_on_the_keypad_is_reachable(rules):
    rng = random.Random(1)
    pool = [c.hand for c in choices(rules).values() if c.bid and c.hand.tricks >= rules.tricks - 3]
    for _ in range(300 if DEEP else 20):
        hands = []
        while not (game := replay(rules, hands)).finished:
            hands.append(rng.choice(pool))
        final = Hand(kind="final", points=game.scores, maker=game.declared_winner)
        assert replay(rules, [final]).winner == game.winner


def test_it_reads_well():
    assert words.score_text((2, -3)) == "2 to −3"
    assert words.score_text((10, 7)) == "10–7"
    assert words.summary(EIGHT) == "Bid euchre, 8 hands"
    assert words.sentence(EIGHT, Hand(maker=0, bid=5, tricks=4, trump="H"), NAMES) == (
        "Ann bid 5 in hearts and was set with 4 tricks: 5 off Ann & Cy, 4 to Bob & Di."
    )
    assert ("Moon: made, or failed", "12 or −12") in sheet.scoring(SIX)
    assert "turn" not in str(sheet.paragraphs(EIGHT))
