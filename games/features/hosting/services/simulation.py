"""Seeded, made-up games, for the demo club and for benchmarks.

No cards are dealt. Outcomes are drawn at plausible rates, shifted by the players' skill.
"""

import datetime
from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any

from django.utils import timezone

from games import rules as engine
from games.features.clubs.services.events import create_event
from games.features.common.services.base import log
from games.features.common.services.locks import changing_event
from games.features.scoring.queries.games import Sheet
from games.features.scoring.services.games import draft_game, save_games
from games.models import Actor, Club, Event, Player, Season
from games.rules import Hand, Kind, Rules

#: How often each seat calls, from the dealer round to the dealer's right.
_CALLS_FROM_DEALER = (38, 24, 23, 15, 12, 10)
#: For 0 to 5 tricks, between evenly matched sides.
_TRICKS = {False: (1, 4, 15, 39, 27, 14), True: (0.2, 1, 6, 24, 34, 35)}
#: Each trick's odds are multiplied by this for each unit of skill that the makers have over the defenders.
_EDGE = 1.1

# A game repeats few distinct hands, and making one costs more than looking it up.
_hand = lru_cache(maxsize=8192)(Hand)


def _edge(maker: int, skills: Sequence[float]) -> float:
    return float(_EDGE ** (sum(skills[maker % 2 :: 2]) - sum(skills[1 - maker % 2 :: 2])))


def simulate_hand(rng: Random, dealer: int, skills: Sequence[float]) -> Hand:
    """A deal between two sides. `skills` are by seat, with 0 for an average player and 1 a good one."""
    upcard = rng.choice("CDHS")
    if rng.random() < 0.03:
        return _hand(dealer=dealer)
    seats = len(skills)
    maker = (dealer + rng.choices(range(seats), _CALLS_FROM_DEALER[:seats])[0]) % seats
    first_round, alone = rng.random() < 0.7, rng.random() < 0.09
    edge = _edge(maker, skills)
    return _hand(
        dealer=dealer,
        maker=maker,
        alone=alone,
        upcard_suit=upcard,
        bid_round=1 if first_round else 2,
        trump=upcard if first_round else rng.choice("CDHS".replace(upcard, "")),
        tricks=rng.choices(range(6), [odds * edge**n for n, odds in enumerate(_TRICKS[alone])])[0],
    )


def simulate_bid_hand(rng: Random, rules: Rules, dealer: int, skills: Sequence[float]) -> Hand:
    """A deal of bid euchre. The highest bidder has good cards, and usually bids close to their worth."""
    maker = rng.randrange(4)
    facts: dict[str, Any] = {
        "dealer": dealer,
        "maker": maker,
        "trump": rng.choice("CDHS" + "N" * rules.no_trump),
    }
    if rules.calls and rng.random() < 0.05:
        facts["call"], odds = rng.choice(list(rules.calls)), 15.0
    else:
        bid = round(rng.gauss(0.55 * rules.tricks, 0.8))
        facts["bid"] = min(max(bid, rules.lowest_bid), rules.tricks)
        odds = (facts["bid"] + 1) / max(rules.tricks - facts["bid"] - 1, 0.5)
    odds *= _edge(maker, skills)
    return _hand(tricks=sum(rng.random() < odds / (1 + odds) for _ in range(rules.tricks)), **facts)


def simulate_game(rng: Random, rules: Rules, skills: Sequence[float]) -> list[Hand]:
    """A whole game's hands, first dealt by seat 0. The rules must have two sides, and end without a bell."""
    if rules.sides != 2 or not (rules.target or rules.hand_limit):
        raise ValueError("Only a two-sided game with a target or a hand limit can be simulated.")
    hands: list[Hand] = []
    dealer = 0
    while not (game := engine.replay(rules, hands)).finished:
        for _ in range(rules.hand_limit or 12):
            if rules.is_bid:
                hand = simulate_bid_hand(rng, rules, dealer, skills)
            else:
                hand = simulate_hand(rng, dealer, skills)
            if engine.legal(rules, hand):
                hands.append(hand)
                dealer = engine.next_dealer(rules, hand, dealer)
    return [line.hand for line in game.lines if not line.after_the_end]


def simulate_night(
    *, event: Event, skills: Mapping[Player, float], rng: Random, rounds: int, on_paper: float = 0.0
) -> None:
    """Fill a casual night, seating at random each round. `on_paper` is the share kept as final scores."""
    stage, players = event.stages.get(), list(skills)
    start = timezone.make_aware(datetime.datetime.combine(event.date, datetime.time(19)))
    sheets: list[Sheet] = []
    for number in range(rounds):
        rng.shuffle(players)
        for table in zip(*[iter(players)] * stage.rules.seats, strict=False):
            hands = simulate_game(rng, stage.rules, [skills[player] for player in table])
            if rng.random() < on_paper:
                game = engine.replay(stage.rules, hands)
                hands = [Hand(kind=Kind.FINAL, points=game.scores, maker=game.declared_winner)]
            began = start + datetime.timedelta(minutes=30 * number)
            sheets.append(draft_game(stage=stage, players=table, hands=hands, created_at=began))
            sheets[-1].game.finished_at = began + datetime.timedelta(minutes=25)
    with changing_event(event, Actor()):
        save_games(sheets)
        log(Actor(), "games.simulated", event, after={"games": len(sheets)})


def simulate_season(
    *,
    club: Club,
    season: Season | None,
    skills: Mapping[Player, float],
    rng: Random,
    last_night: datetime.date,
    nights: int = 12,
    rounds: int = 5,
    attendance: float = 0.85,
    on_paper: float = 0.08,
) -> list[Event]:
    """Weekly nights under the club's rules. A standard game has about 11 hands."""
    events, seats = [], club.rules.seats
    for week in range(1, nights + 1):
        date = last_night - datetime.timedelta(weeks=nights - week)
        event = create_event(club=club, actor=Actor(), name=f"Week {week}", date=date, season=season)
        tables = max(1, round(sum(rng.random() < attendance for _ in skills) / seats))
        present = rng.sample(list(skills), seats * min(tables, len(skills) // seats))
        simulate_night(
            event=event, skills={p: skills[p] for p in present}, rng=rng, rounds=rounds, on_paper=on_paper
        )
        events.append(event)
    return events
