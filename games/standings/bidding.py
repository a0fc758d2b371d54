"""The figures of bid euchre, worked out from the tallies of calls."""

from typing import NamedTuple

from games.rules import CALLS, Hand
from games.standings.statistics import Figures, Rate

#: Each number that can be bid, by its key in `Figures.calls_by`.
BIDS = {str(Hand(bid=tricks).bid_code): tricks for tricks in range(1, 9)}
#: What to call each bid and call.
BID_NAMES = {code: str(tricks) for code, tricks in BIDS.items()} | CALLS


class Bidding(NamedTuple):
    """Only winning bids are on record. A call is not counted as a bid."""

    bids: int
    bids_made: int
    tricks_bid: int
    lone_calls: int
    lone_calls_made: int

    @classmethod
    def of(cls, own: Figures) -> "Bidding":
        bids = {tricks: own.calls_by[code] for code, tricks in BIDS.items() if code in own.calls_by}
        calls = [own.calls_by[call] for call in CALLS if call in own.calls_by]
        return cls(
            bids=sum(tried for tried, _ in bids.values()),
            bids_made=sum(made for _, made in bids.values()),
            tricks_bid=sum(tricks * tried for tricks, (tried, _) in bids.items()),
            lone_calls=sum(tried for tried, _ in calls),
            lone_calls_made=sum(made for _, made in calls),
        )

    @property
    def average_bid(self) -> Rate:
        return Rate(self.tricks_bid, self.bids)


def has_bid(own: Figures) -> bool:
    return not own.calls_by.keys().isdisjoint(BID_NAMES)
