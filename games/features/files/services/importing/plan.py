"""Comparing a file with a club: what is new, what is already here, and what has changed."""

import datetime
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from typing import NamedTuple
from uuid import UUID, uuid5

from django.db.models import Count
from django.utils import timezone

from games.features.common.queries.roster import name_key
from games.features.common.queries.storage import estimated_bytes
from games.features.common.services.base import Refused
from games.features.common.services.storage import check_room_in_club
from games.features.files.queries.stored import StoredGames, batches
from games.features.files.services.importing.additions import ImportedNight, ImportPlan
from games.features.files.services.importing.corrections import entries_of
from games.features.files.services.importing.days import put_together, split_into_days
from games.features.files.services.importing.differences import Choice, Choices, problem_at
from games.features.files.services.importing.extras import KnownAdjustments, KnownByes
from games.features.files.services.importing.game_changes import GameChanges
from games.features.files.services.importing.homes import give_homes
from games.features.files.services.importing.known import KnownGames
from games.features.files.services.importing.nights import KnownNights
from games.features.files.services.importing.people import People
from games.features.files.services.importing.ranking import checked_ranking
from games.features.files.services.importing.same_people import SamePeople
from games.features.files.services.importing.totals import KnownTotals
from games.models import Club, Game, Replacement
from games.rules import limits
from games.rules.regions import long_date
from games.sheets.records import BadFile, GameRecord, Named, ParsedFile, Place, Problem, RankingRecord
from games.standings.figures import NightFigures

_GAME_ID_NAMESPACE = UUID("0c1d5f0e-6a53-4d0b-9a55-3f4e7b1c2e90")
_KNOCKOUT = " knockout"


class _Compared(NamedTuple):
    plan: ImportPlan
    #: The names on results that the club has just as the file does.
    confirmed: set[Named]


def plan_import(
    club: Club, parsed: ParsedFile, *, choices: Mapping[str, str] | None = None, digest: str = ""
) -> ImportPlan:
    """It saves nothing. Raises `BadFile` for what can't go into this club.

    `choices` has an organizer's answers, by each difference's key. `digest` is that of the file's bytes.
    """
    comparison = _Comparison(club, parsed, Choices(choices or {}), digest)
    same = SamePeople(comparison.people, parsed, comparison.choices)
    # A first look, with each new name read as the player whom it may have replaced, shows which ones did.
    suspects = same.possible(same.suspects())
    same.read_as(suspects)
    plan, confirmed = comparison.compare()
    replaced = {uid: one for uid, one in suspects.items() if same.new[uid] in confirmed}
    questions = same.questions(replaced)
    answers = {uid: one for uid, (one, question) in questions.items() if question.choice != Choice.ADD}
    if answers != suspects:
        same.read_as(answers)
        plan = comparison.compare().plan
    plan.questions = [question for _, question in questions.values()]
    plan.confirmed_names = {
        same.new[uid]: one for uid, one in answers.items() if questions[uid][1].key in plan.choices.given
    }
    erased = [
        problem_at(record, f"“{named}” is taken as the player who was made anonymous under that name.")
        for named, record in plan.people.first_seen.items()
        if not named.id and same.as_written[named].anonymous and not plan.people.roster.matches(str(named))
    ]
    plan.warnings = parsed.warnings + erased + plan.warnings
    plan.rankings = list(map(checked_ranking, parsed.rankings))
    give_homes(plan, comparison.known)
    comparison.check(plan)
    _check_room(club, plan)
    return plan


def _check_room(club: Club, plan: ImportPlan) -> None:
    rows: Counter[str] = Counter()
    for night in plan.nights:
        rows["games_event"] += night.event is None
        rows["games_nighttotal"] += len(night.totals)
        rows["games_game"] += len(night.games)
        rows["games_hand"] += sum(len(game.hands) for game in night.games)
    if adding := estimated_bytes(rows):
        try:
            check_room_in_club(club, adding=adding)
        except Refused as refusal:
            raise BadFile(str(refusal)) from refusal


class _Comparison:
    def __init__(self, club: Club, parsed: ParsedFile, choices: Choices, digest: str) -> None:
        self.parsed, self.choices = parsed, choices
        self.own_ids = _own_ids(parsed, club)
        self.nights = _nights(parsed, club)
        self.people = People(club, parsed)
        self.known = KnownNights(club, digest, self.nights)
        self.stored = StoredGames(club)

    def compare(self) -> _Compared:
        plan = ImportPlan(self.people, self.choices, has_skipped_rows=bool(self.parsed.report.left_out))
        games = GameChanges(plan, self.known, self.stored, self.own_ids)
        totals = KnownTotals(plan, self.known)
        days_of = {night: split_into_days(night) for night in self.nights if night.games or not night.totals}
        days = list(chain.from_iterable(days_of.values()))
        KnownGames(plan, self.known, self.stored, self.own_ids).match(days)
        games.settle(days)
        nights = [part for night, its_days in days_of.items() for part in put_together(night, its_days)]
        of_totals = [replace(night) for night in self.nights if night.totals and not night.games]
        nights += of_totals
        if self.parsed.totals or self.parsed.balances:
            nights.sort(key=lambda night: night.date)
        self._leave_out_totals_of_games(nights, plan)
        totals.take_out_of([night for night in nights if night.totals])
        byes = KnownByes(plan, {night.event.pk for night in of_totals if night.event})
        for night in of_totals:
            night.byes, _ = byes.compare(night.byes, night.event)
        if self.parsed.adjustments:
            known = KnownAdjustments(plan)
            for night in nights:
                night.adjustments = known.new_adjustments(night.adjustments, night.event)
            in_seasons = [one for one in self.parsed.adjustments if not one.place.name]
            plan.season_adjustments = known.new_adjustments(in_seasons)
        if self.parsed.listings:
            seasons = set(map(name_key, self.people.club.seasons.values_list("name", flat=True)))
            plan.listings = [one for one in self.parsed.listings if name_key(one.place.season) not in seasons]
        plan.nights = [night for night in nights if any(night.records)]
        plan.changed.sort(key=lambda one: (one.problem.sheet, one.problem.lines))
        for totals_of_night in self.known.totals.values():
            for total in totals_of_night.values():
                if isinstance(total.figures, NightFigures):
                    plan.totals_seen.add(total.pk)
        return _Compared(plan, games.confirmed | totals.confirmed)

    def _leave_out_totals_of_games(self, nights: list[ImportedNight], plan: ImportPlan) -> None:
        """A workbook may have a night's games on one sheet and their totals on another."""
        days = {night.date for night in self.nights if night.games}
        for night in nights:
            if night.totals and not (night.is_opening or night.place.id) and night.date in days:
                message = (
                    f"The file has the games of {long_date(night.date)} too, so its totals were left out."
                )
                plan.warnings.append(Problem(message))
                plan.left_out += len(night.totals)
                night.totals = []

    def check(self, plan: ImportPlan) -> None:
        sizes: Counter[int] = Counter()
        joined = {night.event.pk for night in plan.nights if night.event and not night.event.is_ladder}
        for some in batches(joined):
            sizes.update(dict(Game.objects.filter(event__in=some).values_list("event").annotate(Count("pk"))))
        sizes.subtract(game.event_id for game in plan.replaced.games)
        replaced = set(plan.replaced.totals)
        for night in plan.nights:
            if night.event and night.event.is_canceled and (night.games or night.byes or night.totals):
                raise BadFile(
                    f"The file has results for “{night.name}” on {long_date(night.date)}, which was "
                    "canceled. If it was played, undo the cancellation on its page. If not, check the date."
                )
            if not (night.games or night.byes):
                continue
            first, day = (night.games or night.byes)[0], long_date(night.date)
            same_day = self.known.on(night.date, night.place)
            if any(set(self.known.totals[event.pk].values()) - replaced for event in same_day):
                message = (
                    f"The club has totals for {day}. Undo them in that night's adjustments, "
                    "or these games will count on top of them."
                )
                plan.warnings.append(Problem(message))
            if night.event and not night.event.is_freely_seated:
                message = (
                    f"“{night.name}” is run from its own seating or schedule, so games can't be imported "
                    "into it. Name another event, or enter the scores on its pages."
                )
                raise BadFile(problem_at(first, message))
            pk = night.event.pk if night.event else -id(night)
            sizes[pk] += len(night.games)
            if sizes[pk] > limits.GAMES_PER_NIGHT and not _is_ladder(night, plan.rankings):
                raise BadFile(problem_at(first, _too_many(night)))
        if len(self.people.roster.by_id) + len(plan.new_players) > limits.PLAYERS_PER_CLUB:
            raise BadFile(
                f"A club can have {limits.PLAYERS_PER_CLUB:,} players, and this file would pass that."
            )


def _own_ids(parsed: ParsedFile, club: Club) -> set[UUID]:
    """The ids that the file gives. A game that a sheet has since replaced is compared as a sheet's row is."""
    ids = {game.given_id for game in parsed.games if game.given_id}
    for some in batches(list(ids)):
        gone = Replacement.objects.filter(made_by__club=club.pk, kind=Replacement.Kind.PLACE, uid__in=some)
        back = Game.objects.filter(club=club.pk, uid__in=some).values("uid")
        ids -= set(gone.exclude(uid__in=back).values_list("uid", flat=True))
    return ids


def _is_ladder(night: ImportedNight, rankings: list[RankingRecord]) -> bool:
    """A ladder's limit on games is for each day."""
    if night.event:
        return night.event.is_ladder
    return any(one.ladder_order and one.place.id == night.place.id for one in rankings)


def _too_many(night: ImportedNight) -> str:
    return (
        f"A night can have {limits.GAMES_PER_NIGHT:,} games, and “{night.name}” on {long_date(night.date)} "
        "would pass that. Give each game its own night's date."
    )


def _key(place: Place) -> object:
    return place.id or (name_key(place.season), name_key(place.name), place.date)


def _nights(parsed: ParsedFile, club: Club) -> list[ImportedNight]:
    nights: dict[object, ImportedNight] = {}

    def night_at(place: Place, *more: str) -> ImportedNight:
        key = _key(place), *more
        return nights.get(key) or nights.setdefault(key, ImportedNight(place))

    for game in parsed.games:
        night_at(game.place).games.append(game)
    for night in list(nights.values()):
        # A closing knockout's games add no points, so they go in a night of their own, as playoffs do.
        if night.place.id and len({game.playoff for game in night.games}) > 1:
            name = f"{night.place.name[: limits.NAME_LENGTH - len(_KNOCKOUT)]}{_KNOCKOUT}"
            knockout = night_at(night.place._replace(name=name, id=uuid5(night.place.id, _KNOCKOUT)))
            knockout.games = [game for game in night.games if game.playoff]
            night.games = [game for game in night.games if not game.playoff]
    for bye in parsed.byes:
        night_at(bye.place).byes.append(bye)
    for total in parsed.totals:
        night_at(total.place).totals.append(total)
    for night in nights.values():
        is_ladder = _is_ladder(night, parsed.rankings)
        spans = Counter(game.date if is_ladder else None for game in night.games)
        if max(spans.values(), default=0) > limits.GAMES_PER_NIGHT:
            raise BadFile(problem_at(night.games[0], _too_many(night)))
    _check_ids(parsed.games)
    for night in nights.values():
        _give_ids(night)
    opened = _opening_day(list(nights.values()), parsed, club) if parsed.balances else None
    for balance in parsed.balances:
        place = balance.place
        night = night_at(place) if place.id else night_at(place._replace(name="", date=None), "opening")
        night.totals.append(balance)
        balance.date = place.date or opened
    for adjustment in parsed.adjustments:
        if adjustment.place.name:
            night_at(adjustment.place).adjustments.append(adjustment)
    found = list(nights.values())
    return sorted(found, key=lambda night: night.date) if parsed.totals or parsed.balances else found


def _opening_day(nights: list[ImportedNight], parsed: ParsedFile, club: Club) -> datetime.date:
    """The day before the season's first night, for balances that have no date."""
    first = club.events.filter(season__name__iexact=parsed.balances[0].place.season).order_by("date")
    days = [*(night.date for night in nights), *first.values_list("date", flat=True)[:1]]
    return min(days) - datetime.timedelta(days=1) if days else timezone.localdate()


def _check_ids(games: list[GameRecord]) -> None:
    first: dict[UUID, GameRecord] = {}
    for game in games:
        if game.given_id and (earlier := first.setdefault(game.given_id, game)) is not game:
            message = "These rows have one game_id. If they are two games, empty one of the ids."
            raise BadFile(Problem(message, (*earlier.lines, *game.lines), sheet=game.sheet))


def _give_ids(night: ImportedNight) -> None:
    """A game with no id gets one that is the same at every import, in this version and in earlier ones.

    The records are changed in place, since copies would add 90 MB to the largest import.
    """
    occurrences: Counter[str] = Counter()
    for game in night.games:
        if game.given_id:
            continue
        sides = [sorted(name_key(str(player)) for player in side) for side in game.sides]
        winner = entries_of(game)[-1].winner
        scores = game.scores if winner is None else [side == winner for side in range(len(sides))]
        facts = repr((_key(night.place), game.date, game.round, sorted(zip(sides, scores, strict=True))))
        occurrences[facts] += 1
        game.id, game.id_is_derived = uuid5(_GAME_ID_NAMESPACE, f"{facts} {occurrences[facts]}"), True
