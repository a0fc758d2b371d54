"""A club with one of everything that an export has to carry."""

import datetime

from games.models import Bye, Match, Player, Round, Season, Seat, Team
from games.rules import TABLES, Hand, choices, preset, replay
from tests.factories import euchred, loner, made, make_club, make_game, make_night, make_players, march

NAMES = ["Zoë", "O'Neil, Jr.", "李明", "=1+1", "<b>x</b>", "-Bye"]
HOUSE = preset(
    "british", target=15, no_trump=True, anyone_alone=True, weak_hand_redeal="three-low", renege="deduct"
)
EVERY_KIND = [
    Hand(maker=0, tricks=3, trump="H", bid_round=1, upcard_suit="J", dealer=3),
    Hand(maker=1, alone=True, loner=3, result="all", trump="N", bid_round=2),
    Hand(maker=1, tricks=0, lone_defender=2),
    Hand(maker=2, tricks_by_seat=(2, 1, 1, 1)),
    *(Hand(kind=kind, dealer=1) for kind in ("thrown-in", "redeal", "misdeal")),
    Hand(kind="renege", offender=1, alone=True),
    Hand(kind="adjustment", points=(-1, 0), reason='=Late, "again"'),
    Hand(points=(0, 2)),
]


def varied_club():
    club = make_club("Varied")
    players = make_players(club, NAMES)
    four = players[:4]
    twins = [Player.objects.create(club=club, name="Sam", note=note) for note in ("", "", "junior")]
    season = Season.objects.create(club=club, name="Spring")
    night = make_night(club, "@Friday", season=season)

    make_game(night, four, HOUSE, hands=[*EVERY_KIND, loner(0), loner(2), march(0)])
    make_game(night, [*twins, players[0]], hands=[loner(0), euchred(1), loner(0), made(1)])
    make_game(
        night, four, hands=[Hand(kind="final", points=(10, 6), loners=(1, None, 0, 0), euchres=(2, None))]
    )
    make_game(night, four, hands=[Hand(kind="final", points=(14, 3), reason="As the card has it")])
    make_game(night, four, hands=[Hand(kind="final", points=(7, 5), bell=True)], review="Smudged")
    make_game(night, four, hands=[march(0), march(1), Hand(kind="bell")], date=datetime.date(2026, 3, 5))
    make_game(night, four, hands=[loner(0), Hand(kind="forfeit", offender=2, reason="Went home")])
    make_game(night, four, hands=[made(0)], score=(3, 10))
    make_game(night, four, hands=[loner(1), Hand(kind="adjustment", points=(0, 11), reason="Agreed")])
    make_game(night, four, hands=[made(0)])
    for table in TABLES:
        rules, hands = preset(table=table), []
        options = [choice.hand for choice in choices(rules).values() if choice.hand.counts_as_played]
        while not replay(rules, hands).finished:
            hands.append(options[7 * len(hands) % len(options)])
        make_game(night, players[: rules.seats], rules, hands=hands)

    later = make_night(club, "@Friday", datetime.date(2026, 3, 11), kind="tournament", season=season)
    first = Round.objects.create(stage=later, number=1)
    home, away = (Team.objects.create(club=club, name=name) for name in ("+Aces", "Kings & Co"))
    match = Match.objects.create(stage=later, home=away, away=home, length=3)
    for _ in range(2):
        seats = [Seat(player=player, team=(home, away)[seat % 2]) for seat, player in enumerate(four)]
        seats[1] = Seat(player=players[4], stands_in_for=players[1], team=away)
        seats[3].fill_in = True
        seats.append(Seat(player=twins[2], number=0, from_position=3, stands_in_for=four[0], team=home))
        hands = [loner(0), march(1), loner(0), march(2)]
        make_game(later, seats, hands=hands, round=first, table=2, match=match)
    Bye.objects.create(event=later.event, round=first, player=twins[2], award=7)
    Bye.objects.create(event=later.event, round=first, player=players[0])

    alias = Player.objects.create(club=club, name="Zoe", merged_into=players[0])
    make_game(make_night(club, "No season"), [alias, *four[1:]], score=(10, 0))
    return club
