"""The phone's script gives the engine's answers, for every preset and every way that a game can end."""

import json
import random

import pytest
from django.contrib.staticfiles import finders

from games.features.scoring.views.rule_book import rule_book
from games.rules import PRESETS, Ending, Hand, Kind, legal, preset, replay, words
from games.rules.portable import ending_data, entry_data, every_hand
from tests import depth

ENDINGS = [
    {},
    {"target": 3, "win_by": 2},
    {"target": None, "hand_limit": 4, "play_off_ties": True},
    {"target": 5, "hand_limit": 3},
    {"target": None, "hand_limit": None, "play_off_ties": True},
]
ADD_UP = """(games) => JSON.parse(games).map(([ending, entries, dealer]) => {
  const { lines, scores, dealer: next, how, winner, handsLeft, playingOff } = addUp(ending, entries, dealer);
  return [lines, scores, next, how, winner, handsLeft, playingOff];
})"""


@pytest.fixture(scope="module")
def script(browser):
    page = browser.new_page()
    for name in ("adding", "book", "taps", "records"):
        page.add_script_tag(path=finders.find(f"scoring/{name}.js"))
    yield page.evaluate
    page.close()


def any_entry(rules, by_kind, chance):
    points = tuple(chance.randint(-3, 6) for _ in range(rules.sides))
    special = [
        Hand(kind=Kind.ADJUSTMENT, points=points, reason="By agreement"),
        Hand(kind=Kind.FINAL, points=tuple(map(abs, points)), reason="From paper"),
        Hand(kind=Kind.FINAL, winner=chance.randrange(rules.sides)),
    ]
    if chance.random() < 0.03:
        return chance.choice(special)
    kind = Kind.PLAYED if chance.random() < 0.75 else chance.choice(list(by_kind))
    hand = chance.choice(by_kind[kind])
    named = Hand(**hand.facts(), dealer=chance.randrange(rules.seats))
    return named if chance.random() < 0.1 and legal(rules, named) else hand


def test_adding_up_equals_replay(script):
    chance, games, expected, endings = random.Random(depth.SEED), [], [], set()
    for name in PRESETS:
        by_kind = {}
        for hand in every_hand(preset(name)):
            by_kind.setdefault(hand.kind, []).append(hand)
        for rules in (preset(name, **{"win_by": 1} | ending) for ending in ENDINGS):
            for _ in range(8 * depth.DEPTH):
                hands = [any_entry(rules, by_kind, chance) for _ in range(chance.randrange(14))]
                dealer = chance.randrange(rules.seats)
                game = replay(rules, hands, first_dealer=dealer)
                games.append((ending_data(rules), [entry_data(rules, hand) for hand in hands], dealer))
                lines = [None if line.after_the_end else line.scores for line in game.lines]
                expected.append(
                    [
                        lines,
                        game.scores,
                        game.dealer,
                        game.ending,
                        game.winner,
                        game.hands_left,
                        game.playing_off,
                    ]
                )
                endings.add(game.ending)
    assert script(ADD_UP, json.dumps(games)) == json.loads(json.dumps(expected))
    assert endings == {None, *Ending}


def test_the_bidders_win_when_both_sides_reach_the_target(script):
    rules = preset("bid-euchre-six")
    hands = [Hand(kind=Kind.ADJUSTMENT, points=(29, 31), reason="So far"), Hand(maker=0, bid=3, tricks=3)]
    games = [(ending_data(rules), [entry_data(rules, hand) for hand in hands], 0)]
    [(_, scores, _, how, winner, *_)] = script(ADD_UP, json.dumps(games))
    assert (
        (scores, how, winner) == ([32, 34], "target", replay(rules, hands).winner) == ([32, 34], "target", 0)
    )


@pytest.mark.parametrize("name", ["standard", "three-seven", "bid-euchre"])
def test_the_phone_words_each_hand_as_the_server_does(script, name):
    rules = preset(name)
    names = ["Ann", "$& <b>", "Cy", "Di"][: rules.seats]
    hands = [Hand(**hand.facts(), trump="S" if hand.counts_as_played else None) for hand in every_hand(rules)]
    hands = [*hands[::5], Hand(kind=Kind.ADJUSTMENT, points=(2, -1, 0)[: rules.sides], reason="Agreed")]
    read = "([book, facts, names]) => facts.map((one) => books.entry(JSON.parse(book), one, names).text)"
    facts = json.loads(json.dumps([hand.facts() for hand in hands]))
    assert script(read, [rule_book(rules), facts, names]) == [words.sentence(rules, h, names) for h in hands]


def test_line_ups_and_lifetime_records_go_by_people_and_not_by_seats(script):
    def game(names, winner):
        return {"names": names, "sides": ["", ""], "finished": winner is not None, "winner": winner}

    games = [
        game(["Bob Miller", "ann", "Di Miller", "Cy"], 1),
        game(["Ann", "Ed Jones", "Cy", "Flo Jones"], None),
        game(["Cy", "Di Miller", "Ann", "Bob Miller"], 0),
        game(["North", "East", "South", "West"], 0),
    ]
    labels = script("(games) => records.lineUps(games).map(({ label }) => label)", games)
    assert labels == ["Play the Millers again", "Play the Joneses again"]
    notebook = [{"sides": [["Ann", "Cy"], ["Di Miller", "Bob Miller"]], "wins": [40, 38]}]
    assert script("([games, notebook]) => records.lifetime(games, notebook)", [games, notebook]) == [
        {"sides": [["Bob Miller", "Di Miller"], ["ann", "Cy"]], "wins": [38, 42]}
    ]
