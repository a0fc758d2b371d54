"""Storing what a file adds, all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID, uuid4

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.features.clubs.services.events import create_event
from games.features.common.queries.roster import name_key
from games.features.common.services.base import Refused, bump_event, log
from games.features.common.services.locks import changing_club
from games.features.files.services.importing.additions import ImportedNight, ImportPlan
from games.features.files.services.importing.people import People
from games.features.files.services.importing.plan import plan_import
from games.features.leagues.services.seasons import create_season
from games.features.scoring.queries.games import Sheet
from games.features.scoring.services.games import draft_game, save_games
from games.models import Actor, Bye, Club, Event, Match, Player, Playoff, Round, Ruling, Seat, Stage, Team
from games.rules.english import counted, listed
from games.sheets.records import GameRecord, ParsedFile

#: Games stored between one report of progress and the next.
STEP = 250


def save_import(*, club: Club, actor: Actor, parsed: ParsedFile) -> Iterator[ImportPlan]:
    """Add what is new. It yields the plan after each `STEP` games, and once more when all is committed.

    If the caller stops iterating early, nothing is saved.
    """
    with _all_or_nothing(), changing_club(club, actor) as club:
        plan = plan_import(club, parsed)
        if players := plan.new_players:
            Player.objects.bulk_create(players)
            log(actor, "players.added", club, after={"players": [player.pk for player in players]})
            plan.players_added = len(players)
        _save_teams(plan)
        seasons = {name_key(season.name): season for season in club.seasons.all()}
        unsaved: list[Sheet] = []
        # Oldest first, so that two imports lock events in the same order and can't deadlock.
        for night in sorted(plan.nights, key=lambda night: night.event.pk if night.event else 0):
            if night.event is None:
                if night.season and name_key(night.season) not in seasons:
                    seasons[name_key(night.season)] = create_season(
                        club=club, actor=actor, name=night.season, ranks_teams=_has_teams(plan, night.season)
                    )
                night.event = create_event(
                    club=club,
                    actor=actor,
                    name=night.name,
                    date=night.date,
                    season=seasons.get(name_key(night.season)),
                    rules=night.games[0].rules if night.games else None,
                    uid=night.place.id or uuid4(),
                )
                if night.games and all(game.playoff for game in night.games):
                    Playoff.objects.create(event=night.event)
            bump_event(night.event.pk)
            for sheet in _EventFiller(night.event, plan.people).fill(night):
                unsaved.append(sheet)
                if len(unsaved) == STEP:
                    save_games(unsaved)
                    plan.saved, unsaved = plan.saved + STEP, []
                    yield plan
            if night.totals:
                _save_totals(night, plan.people)
                log(actor, "totals.imported", night.event, after={"totals": len(night.totals)})
            else:
                after = {"games": len(night.games), "byes": len(night.byes)}
                log(actor, "scores.imported", night.event, after=after)
        save_games(unsaved)
    plan.saved += len(unsaved)
    yield plan


@contextmanager
def _all_or_nothing() -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except IntegrityError as error:
        raise Refused("The club changed during the import, so nothing was saved. Try again.") from error


def outcome(plan: ImportPlan, verb: str = "Imported", *, if_nothing: str = "Nothing was added") -> str:
    """One or two sentences on what was added. A preview passes its own wording, for what would be."""
    if not plan.nights:
        return f"{if_nothing}: everything in this file has already been imported."
    games = plan.games
    counts = {
        "game": len(games),
        "hand": sum(hand.counts_as_played for game in games for hand in game.hands),
        "bye": len(plan.byes),
        "total": len(plan.totals),
        "new player": plan.players_added or len(plan.new_players),
    }
    added = listed(counted(number, thing) for thing, number in counts.items() if number)
    where = f"“{plan.nights[0].name}”" if len(plan.nights) == 1 else counted(len(plan.nights), "night")
    repeats = f" {plan.repeats:,} had already been imported." if plan.repeats else ""
    return f"{verb} {added} into {where}.{repeats}"


def _save_totals(night: ImportedNight, people: People) -> None:
    Ruling.objects.bulk_create(
        Ruling(
            event=night.event,
            key=uuid4().hex,
            kind=Ruling.Kind.TOTAL,
            player=people.players[total.player],
            value=total.points,
        )
        for total in night.totals
    )


def _has_teams(plan: ImportPlan, season: str) -> bool:
    """Whether fixed teams played every game that the file has for this season."""
    seats = [
        seat for night in plan.nights if night.season == season for game in night.games for seat in game.seats
    ]
    return bool(seats) and all(seat.team for seat in seats)


def _save_teams(plan: ImportPlan) -> None:
    """Create the file's new teams. A team's members are its regular players, never their substitutes."""
    people = plan.people
    teams = {team.uid: team for bye in plan.byes if bye.team and not (team := people.team(bye.team)).pk}
    members: set[tuple[UUID, int]] = set()
    for seat in (seat for game in plan.games for seat in game.seats):
        if seat.team and not (team := people.team(seat.team)).pk:
            teams[team.uid] = team
            members.add((team.uid, people.players[seat.stands_in_for or seat.player].pk))
    Team.objects.bulk_create(teams.values())
    membership = Team.members.through
    membership.objects.bulk_create(membership(team=teams[uid], player_id=player) for uid, player in members)


class _EventFiller:
    """Adds a night's rounds and byes to its event, and drafts its games. The caller locks the event."""

    def __init__(self, event: Event, people: People) -> None:
        self.event, self.people = event, people
        self.stage: Stage = event.stages.latest("number")
        self.rounds = {round.number: round for round in self.stage.rounds.all()}
        self.tables = set(event.games.filter(match=None).values_list("round__number", "table"))
        self.matches: dict[int, Match] = {}

    def fill(self, night: ImportedNight) -> Iterator[Sheet]:
        numbers = {record.round for record in (*night.games, *night.byes) if record.round}
        now = timezone.now()
        new = [Round(stage=self.stage, number=n, closed_at=now) for n in sorted(numbers - self.rounds.keys())]
        self.rounds |= {round.number: round for round in Round.objects.bulk_create(new)}
        byes = []
        for bye in night.byes:
            who = self.people.sitting_out(bye)
            byes.append(Bye(event=self.event, round=self.rounds.get(bye.round or 0), award=bye.award))
            setattr(byes[-1], "team" if bye.team else "player", who)
        Bye.objects.bulk_create(byes)
        return map(self._draft, night.games)

    def _draft(self, game: GameRecord) -> Sheet:
        players = self.people.players
        seats = [
            Seat(
                number=seat.number,
                player=players[seat.player],
                team=self.people.team(seat.team) if seat.team else None,
                stands_in_for=players[seat.stands_in_for] if seat.stands_in_for else None,
                fill_in=seat.fill_in,
                from_position=seat.from_entry,
            )
            for seat in game.seats
        ]
        match, table = self._match(game, seats), game.table
        if game.round and not match:
            # A round has one game to a table. Any more at that table are kept without its number.
            table = None if (game.round, table) in self.tables else table
            self.tables.add((game.round, table))
        return draft_game(
            players=seats,
            stage=self.stage,
            house_rules=game.rules,
            date=game.date,
            hands=game.hands,
            uid=game.id,
            round=self.rounds.get(game.round or 0),
            table=table,
            match=match,
            review=game.review,
        )

    def _match(self, game: GameRecord, seats: list[Seat]) -> Match | None:
        if (match := game.match) is None:
            return None
        if match.number not in self.matches:
            home, away = seats[match.home_side].team, seats[1 - match.home_side].team
            assert home is not None and away is not None
            self.matches[match.number] = Match.objects.create(
                stage=self.stage, home=home, away=away, length=match.length, best_of=match.best_of
            )
        return self.matches[match.number]
