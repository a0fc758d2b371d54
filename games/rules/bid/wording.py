"""A played hand in words, and this game's part of the rules sheet."""

from collections.abc import Sequence

from games.rules.bid import scoring
from games.rules.english import counted, those_that_apply
from games.rules.hand import CALLS, NO_TRUMP, SUITS, Hand
from games.rules.house import Rules

FIRST_LEAD = "The highest bidder"

_CALLED = {"two-cards": "called for two cards", "one-card": "called for one card", "moon": "shot the moon"}
_HELP = {
    "two-cards": "the partner passes two cards, and the caller discards two",
    "one-card": "the partner passes one card, and the caller discards one",
    "moon": "no cards are passed",
}


def describe(rules: Rules, hand: Hand, names: Sequence[str]) -> str:
    text = f"{names[hand.maker or 0]} {_CALLED[hand.call] if hand.call else f'bid {hand.bid}'}"
    if hand.trump:
        text += " in no trump" if hand.trump == NO_TRUMP else f" in {SUITS[hand.trump]}"
    result = scoring.result(rules, hand)
    if result == "all":
        return f"{text} and took all {rules.tricks}"
    text += " and made it" if result == "made" else " and was set"
    if hand.tricks is not None:
        text += f" with {counted(hand.tricks, 'trick') if hand.tricks else 'no tricks'}"
    return text


def ranks(rules: Rules) -> list[str]:
    return ["A", "K", "Q", "J", *(["10", "9"] if rules.tricks == 6 else [])]


def dealing(rules: Rules) -> list[str]:
    is_double = rules.tricks == 8
    deck = "32 cards: two each of J, Q, K and A in every suit" if is_double else "24 cards, 9 to ace"
    return those_that_apply(
        (True, f"Use {deck}. Deal them all, {rules.tricks} to each of the 4 players."),
        (is_double, "Of two cards that are the same, the one played first is higher."),
        (True, "Partners sit opposite each other."),
    )


def bidding(rules: Rules) -> list[str]:
    again = "the same dealer deals again" if rules.same_dealer_after_pass else "the deal moves on"
    return those_that_apply(
        (True, "From the dealer's left, each player passes or bids a number of tricks, once."),
        (True, f"The lowest bid is {rules.lowest_bid}, and each bid must be higher than the last."),
        (True, f"The highest bidder names a suit as trump{', or no trump' * rules.no_trump}."),
        (rules.stick_the_dealer, f"If the others all pass, the dealer must bid {rules.lowest_bid} or more."),
        (not rules.stick_the_dealer, f"If all pass, the hand is thrown in and {again}."),
        (rules.calls, "Instead of a number, a player may call to take every trick alone."),
        *((True, f"{CALLS[call]}: {_HELP[call]}.") for call in rules.calls),
    )


def score_rows(rules: Rules) -> list[tuple[str, str]]:
    return [
        ("The bid is made", "the bid" if rules.made_bid_scores == "bid" else "1 a trick"),
        ("The bid fails", "minus the bid"),
        *((f"{CALLS[call]}: made, or failed", f"{value} or −{value}") for call, value in rules.calls.items()),
        ("Defenders score", "1 a trick" if rules.defenders_score else "nothing"),
    ]
