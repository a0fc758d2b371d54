"""Players' paper cards: which games are on one, and what a game's cards say together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from django.db.models import Q

from games import rules
from games.features.common.queries.roster import name_key
from games.features.scoring.queries.games import Sheet, load_sheets
from games.features.tournaments.queries.tournament import Tournament, team_members
from games.models import CardEntry, Entrant, Game, Round, Seat

#: Begins the line of `Game.review` that is about cards.
FLAG = "Cards: "


class CardLine(NamedTuple):
    points: int
    against: int | None = None
    loners: int | None = None
    partner_loners: int | None = None
    euchres: int | None = None
    bell: bool = False

    @classmethod
    def of(cls, entry: CardEntry) -> "CardLine":
        return cls(*(getattr(entry, name) for name in cls._fields))


class Claim(NamedTuple):
    """A card's line, placed at its table."""

    number: int
    seat: int
    line: CardLine

    @property
    def scores(self) -> tuple[int | None, ...]:
        """By side."""
        pair = (self.line.points, self.line.against)
        return pair[::-1] if self.seat % 2 else pair

    def fits(self, scores: Sequence[int]) -> bool:
        return all(said in (None, score) for said, score in zip(self.scores, scores, strict=True))

    def __str__(self) -> str:
        if self.line.against is None:
            return f"card {self.number} says its side scored {self.line.points}"
        return f"card {self.number} says its side scored {self.line.points} against {self.line.against}"


class Verdict(NamedTuple):
    """With neither a hand nor a trouble, the game waits for the other side's card."""

    hand: rules.Hand | None = None
    trouble: str = ""


def claims(sheet: Sheet, entries: Iterable[CardEntry]) -> list[Claim]:
    seats = {seat.player_id: seat.number for seat in sheet.seats}
    found = (Claim(e.number, seats[e.player_id], CardLine.of(e)) for e in entries if e.player_id in seats)
    return sorted(found, key=lambda claim: claim.number)


def recounted(said: Iterable[Claim]) -> str:
    return "; ".join(map(str, said))


def verdict(house: rules.Rules, said: Sequence[Claim]) -> Verdict:
    points = [{claim.scores[side] for claim in said} - {None} for side in (0, 1)]
    if any(len(versions) > 1 for versions in points):
        return Verdict(trouble=f"they disagree, as {recounted(said)}.")
    if not all(points):
        return Verdict()
    score = rules.Hand(
        kind=rules.Kind.FINAL,
        points=tuple(versions.pop() or 0 for versions in points),
        bell=any(claim.line.bell for claim in said),
    )
    counted = with_counts(score, said)
    for hand, fallback in ((score, None), (counted, score)):
        try:
            rules.check_final_score(house, hand)
        except rules.IllegalHand as error:
            return Verdict(fallback, f"{recounted(said)}. {error.message}")
    if odd := [claim for claim in said if len(_euchres(said, claim.seat % 2)) > 1]:
        counts = "; ".join(f"card {claim.number} says {claim.line.euchres}" for claim in odd)
        return Verdict(counted, f"they disagree about euchres, as {counts}.")
    return Verdict(counted)


def _euchres(said: Sequence[Claim], side: int) -> set[int]:
    return {line.euchres for _, seat, line in said if seat % 2 == side and line.euchres is not None}


def with_counts(hand: rules.Hand, said: Sequence[Claim]) -> rules.Hand:
    """A final score with these cards' loners and euchres over its own. Partners who differ settle nothing."""
    loners, euchres = list(hand.loners or [None] * 4), list(hand.euchres or [None] * 2)
    for _, seat, line in said:
        for whose, count in ((seat, line.loners), ((seat + 2) % 4, line.partner_loners)):
            if count is not None:
                loners[whose] = count
    for side in (0, 1):
        if len(counts := _euchres(said, side)) == 1:
            euchres[side] = counts.pop()
    return replace(hand, loners=_known(loners), euchres=_known(euchres))


def _known(counts: Sequence[int | None]) -> Any:
    return tuple(counts) if any(count is not None for count in counts) else None


def check_line(house: rules.Rules, line: CardLine) -> None:
    """Raise `IllegalHand` unless some game could give this line, whatever the other side scored."""
    against = line.against
    if against is None:
        most = max(map(max, rules.hand_awards(house)))
        could_be = range(max(line.points, house.target or 0, (house.hand_limit or 0) * most) + most + 1)
        if house.hand_limit and line.points > (house.hand_limit + 1) * most:
            could_be = range(0)
        against = next(
            (n for n in could_be if rules.reachable(house, (line.points, n), bell=line.bell)), None
        )
        if against is None:
            raise rules.IllegalHand(
                "unreachable-score", f"No side can end this game on {line.points} points."
            )
    hand = rules.Hand(
        kind=rules.Kind.FINAL,
        points=(line.points, against),
        bell=line.bell,
        loners=_known([line.loners, None, line.partner_loners, None]),
        euchres=_known([line.euchres, None]),
    )
    rules.check_final_score(house, hand)


def flag_of(game: Game) -> str:
    return next((line for line in game.review.splitlines() if line.startswith(FLAG)), "")


def holders(tournament: Tournament) -> dict[int, Entrant]:
    """Whoever has each number now or, if nobody does, had it last."""
    return {entrant.number: entrant for entrant in tournament.entrants} | tournament.present


def find_cards(tournament: Tournament, typed: str) -> list[Entrant]:
    """By number, by a whole name, or failing those by part of a name. A team's players' names find it too."""
    wanted = name_key(typed)
    if by_number := [entrant for number, entrant in holders(tournament).items() if str(number) == wanted]:
        return by_number
    members = team_members([entrant.team_id for entrant in tournament.entrants if entrant.team_id])
    names = [
        (one, [name_key(str(who)) for who in (one, *members.get(one.team_id or 0, []))])
        for one in tournament.entrants
    ]
    whole = [entrant for entrant, keys in names if wanted in keys]
    return whole or [e for e, keys in names if not wanted.isdigit() and any(wanted in key for key in keys)]


def card_games(tournament: Tournament, number: int) -> list[tuple[Sheet, Seat]]:
    """The games on a card, each with its holder's seat. A card goes with its number."""
    theirs = [entrant for entrant in tournament.entrants if entrant.number == number]
    players = {entrant.player_id for entrant in theirs if entrant.player_id}
    teams = {entrant.team_id for entrant in theirs if entrant.team_id}
    seats = Seat.objects.filter(Q(player__in=players) | Q(stands_in_for__in=players) | Q(team__in=teams))
    games = tournament.event.games.filter(pk__in=seats.values("game"), round__number__gt=Round.ASIDE)

    def seat_in(sheet: Sheet) -> Seat:
        return next(
            s for s in sheet.seats if {s.player_id, s.stands_in_for_id} & players or s.team_id in teams
        )

    sheets = load_sheets(games.select_related("round").order_by("round__number", "pk"))
    return [(sheet, seat_in(sheet)) for sheet in sheets]
