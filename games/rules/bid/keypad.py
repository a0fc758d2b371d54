"""The keypad's three taps: who bid, the bid or call, and the tricks taken."""

from collections.abc import Iterator

from games.rules.bid.scoring import played_hands, stake
from games.rules.buttons import Bid, Button
from games.rules.hand import CALLS
from games.rules.house import Rules


def buttons(rules: Rules) -> Iterator[Button]:
    for maker in range(rules.seats):
        for hand in played_hands(rules, maker):
            label = CALLS[hand.call] if hand.call else f"Bid {hand.bid}"
            bid = Bid(str(hand.bid_code), label, stake(rules, hand))
            yield Button(f"{maker}-{bid.code}-{hand.tricks}", "bids", str(hand.tricks), hand, bid)
