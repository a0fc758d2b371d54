"""A game's rules, written out for the table."""

from games.rules.hand import NO_TRUMP, SUITS
from games.rules.house import Rules

SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}

#: A card as its rank, its suit ("" for the joker) and what it is called, if anything.
Card = tuple[str, str, str]


def _ranks(rules: Rules) -> list[str]:
    return ["A", "K", "Q", "J", "10", "9", *(["8", "7"] if rules.table == "six-handed" else [])]


def card_order(rules: Rules, trump: str) -> list[tuple[str, list[Card]]]:
    """Each suit's cards from high to low, trump first, under a heading."""
    rows: list[tuple[str, list[Card]]] = []
    top: list[Card] = [("Joker", "", "best")] if rules.joker else []
    bowers = () if trump == NO_TRUMP else (trump, _SAME_COLOUR[trump])
    if bowers:
        top += [("J", bowers[0], "right"), ("J", bowers[1], "left")]
        rows.append(("Trump", top + [(rank, trump, "") for rank in _ranks(rules) if rank != "J"]))
    elif top:
        rows.append(("Highest", top))
    for suit, name in SUITS.items():
        if suit != trump:
            ranks = [rank for rank in _ranks(rules) if rank != "J" or suit not in bowers]
            rows.append((name.capitalize(), [(rank, suit, "") for rank in ranks]))
    return rows


def _those_that_apply(*lines: tuple[object, str]) -> list[str]:
    return [line for applies, line in lines if applies]


def _dealing(rules: Rules) -> list[str]:
    deck = f"{4 * len(_ranks(rules))} cards, {_ranks(rules)[-1]} to ace{', and the joker' * rules.joker}"
    weak = "three 9s and 10s" if rules.weak_hand_redeal == "three-low" else "no face card or trump"
    return _those_that_apply(
        (True, f"Use {deck}. Deal {rules.tricks} to each of the {rules.seats} players, and turn one up."),
        (rules.has_partners, "Partners sit opposite each other."),
        (rules.table == "three-dummy", "Deal a dummy hand too. Whoever names trump may draw on it."),
        (True, "The deal moves to the left after each hand."),
        (rules.weak_hand_redeal, f"A player with {weak} may ask the same dealer for a redeal."),
        (True, f"After a misdeal, {'the deal moves on' if rules.misdeal_loses_deal else 'deal again'}."),
    )


def _bidding(rules: Rules) -> list[str]:
    again = "the same dealer deals again" if rules.same_dealer_after_pass else "the deal moves on"
    when = "orders it up in round 1" if rules.canadian_loner == "first-round" else "names trump"
    who = "The maker, or the maker's partner," if rules.anyone_alone else "The maker"
    against = " against a loner" * rules.lone_defence_needs_loner
    return _those_that_apply(
        (
            True,
            "Round 1: from the dealer's left, pass or make the upcard's suit trump. "
            "If it is trump, the dealer takes the upcard and discards.",
        ),
        (rules.joker, "If the joker is turned up, any suit may be trump in round 1."),
        (True, f"Round 2: pass, or name any other suit{' or no trump' * rules.no_trump}."),
        (
            rules.stick_the_dealer,
            "Stick the dealer: if the others all pass twice, the dealer must name trump.",
        ),
        (not rules.stick_the_dealer, f"If all pass twice, the hand is thrown in and {again}."),
        (rules.has_partners, f"{who} may go alone: the other partner sits the hand out."),
        (rules.canadian_loner, f"The dealer's partner must go alone when that player {when}."),
        (rules.has_partners and rules.lone_defence, f"A defender may play alone{against}."),
    )


def _playing(rules: Rules) -> list[str]:
    return _those_that_apply(
        (True, "The player on the dealer's left leads. Whoever takes a trick leads to the next."),
        (rules.lead_left_of_loner, "Against a loner, the player on the loner's left leads first."),
        (
            True,
            "Follow suit if you can; the left bower is a trump. "
            "The best trump wins, or else the best card of the suit led.",
        ),
    )


def _ending(rules: Rules) -> list[str]:
    lead = " with a lead of two" * (rules.win_by > 1)
    stops = rules.hand_limit or not rules.target
    return _those_that_apply(
        (rules.target, f"The first side to {rules.target} points{lead} wins."),
        (rules.hand_limit, f"The game stops after {rules.hand_limit} played hands, and the best score wins."),
        (not rules.target and not rules.hand_limit, "Play until the bell, and the best score wins."),
        (rules.play_off_ties, "If the best scores are level when it stops, play on until one side leads."),
        (stops and not rules.play_off_ties, "Level scores are a tie."),
    )


def paragraphs(rules: Rules) -> list[tuple[str, list[str]]]:
    return [
        ("The deal", _dealing(rules)),
        ("Naming trump", _bidding(rules)),
        ("The play", _playing(rules)),
        ("Winning", _ending(rules)),
    ]


def scoring(rules: Rules) -> list[tuple[str, str]]:
    """What happened, and what it scores."""
    each = " each" * (rules.sides > 2 and rules.table != "three-seven")
    if rules.table == "three-seven":
        rows = [
            ("The maker takes 4 or 5 tricks", f"{rules.made_points}"),
            ("The maker takes 6", f"{rules.six_tricks_points}"),
            ("The maker takes all 7", f"{rules.seven_tricks_points}"),
            ("Euchred: the defender with more tricks", f"{rules.euchre_points}"),
            ("Euchred, with the defenders level", f"{rules.level_euchre_points} each"),
        ]
    else:
        march = rules.dummy_march_points if rules.table == "three-dummy" else rules.march_points
        rows = [("Makers take 3 or 4 tricks", f"{rules.made_points}"), ("Makers take all 5", f"{march}")]
        if rules.has_partners:
            rows.append(("All 5 alone", f"{max(rules.loner_points, march)}"))
        rows.append(("Makers are euchred: defenders score", f"{rules.euchre_points}{each}"))
    lone = "takes all 5" if rules.lone_defence == "all-five" else "euchres the makers"
    for applies, text, points in (
        (rules.has_partners, "A loner is euchred: defenders score", rules.loner_euchred_points),
        (True, "Defenders take every trick", rules.sweep_points),
        (rules.has_partners and rules.lone_defence, f"A lone defender {lone}", rules.lone_defence_points),
    ):
        if applies and points > rules.euchre_points:
            rows.append((text, f"{points}"))
    penalty = f"{rules.renege_points}" + f" ({rules.loner_renege_points} in a lone hand)" * rules.has_partners
    rows.append(
        (f"A renege: {'the offenders lose' if rules.renege == 'deduct' else 'the others score'}", penalty)
    )
    if rules.loner_bonus:
        rows.append(("A loner's extra in the standings", f"{rules.loner_bonus}"))
    return rows
