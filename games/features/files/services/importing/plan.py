"""Working out what a file would add to a club."""

from collections import Counter
from uuid import UUID, uuid5

from games.features.common.queries.roster import name_key
from games.features.files.services.importing.additions import ImportedNight, ImportPlan
from games.features.files.services.importing.known import KnownGames
from games.features.files.services.importing.people import People
from games.features.files.services.importing.totals import KnownTotals
from games.models import Club, Event
from games.rules import limits
from games.rules.english import long_date
from games.sheets.records import BadFile, ByeRecord, GameRecord, ParsedFile, Problem, TotalRecord

_GAME_ID_NAMESPACE = UUID("0c1d5f0e-6a53-4d0b-9a55-3f4e7b1c2e90")


def plan_import(club: Club, parsed: ParsedFile) -> ImportPlan:
    """It saves nothing. Raises `BadFile` for what can't go into this club."""
    people = People(club, parsed)
    plan = ImportPlan(people, parsed.warnings + people.warnings)
    nights = _nights(parsed)
    known = KnownGames(club, plan, nights)
    totals = KnownTotals(club, people, known.events.values())
    for night in nights:
        if night.totals:
            night.event = totals.event_at(night.place)
            night.totals = totals.new(night.totals, night.event, plan.warnings)
            plan.nights += [night] if night.totals else []
            continue
        night.event = known.event_for(night)
        night.games = known.new_games(night)
        night.byes = known.new_byes(night)
        if not (night.games or night.byes):
            continue
        plan.nights.append(night)
        if (
            same_day := totals.event_at(night.place._replace(date=night.date))
        ) and same_day.pk in totals.kept:
            message = (
                f"The club has totals for {long_date(same_day.date)}. Undo them in that night's rulings, "
                "or these games will count on top of them."
            )
            plan.warnings.append(Problem(message))
        if night.event and night.event.kind != Event.Kind.CASUAL:
            message = (
                f"“{night.name}” is run from its own seating or fixtures, so games can't be imported "
                "into it. Name another event, or enter the scores on its pages."
            )
            raise BadFile(Problem(message, (night.games or night.byes)[0].lines))
    if len(plan.people.roster.by_id) + len(plan.new_players) > limits.PLAYERS_PER_CLUB:
        raise BadFile(f"A club can have {limits.PLAYERS_PER_CLUB:,} players, and this file would pass that.")
    plan.changed.sort()
    return plan


def _nights(parsed: ParsedFile) -> list[ImportedNight]:
    """Group the records by night. A game with no id gets one that is the same at every import."""
    nights: dict[object, ImportedNight] = {}
    occurrences: Counter[str] = Counter()
    lines: dict[UUID, tuple[int, ...]] = {}
    records: list[GameRecord | ByeRecord | TotalRecord] = [*parsed.games, *parsed.byes, *parsed.totals]
    for record in records:
        place = record.place
        key = place.id or (name_key(place.season), name_key(place.name), place.date)
        night = nights.setdefault(key, ImportedNight(place))
        if isinstance(record, ByeRecord):
            night.byes.append(record)
            continue
        if isinstance(record, TotalRecord):
            night.totals.append(record)
            continue
        night.games.append(record)
        if record.id is None:
            sides = [sorted(name_key(str(player)) for player in side) for side in record.sides]
            facts = repr((key, record.date, record.round, sorted(zip(sides, record.scores, strict=True))))
            occurrences[facts] += 1
            record.id = uuid5(_GAME_ID_NAMESPACE, f"{facts} {occurrences[facts]}")
        if (first := lines.setdefault(record.id, record.lines)) != record.lines:
            message = "These rows have one game_id. If they are two games, empty one of the ids."
            raise BadFile(Problem(message, (*first, *record.lines)))
    found = list(nights.values())
    return sorted(found, key=lambda night: night.date) if parsed.totals else found
