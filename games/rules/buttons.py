"""What a way of scoring offers on the keypad."""

from typing import NamedTuple

from games.rules.hand import Hand


class Bid(NamedTuple):
    """A bid or a call in bid euchre."""

    code: str
    label: str
    #: What the makers lose if it fails.
    stake: int


class Button(NamedTuple):
    """The part of a `Choice` that the rest is worked out from."""

    code: str
    group: str
    label: str
    hand: Hand
    bid: Bid | None = None
    #: Offers it only when this seat deals.
    dealer: int | None = None
