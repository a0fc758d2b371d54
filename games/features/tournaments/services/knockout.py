"""Drawing a knockout from an earlier stage's standings, or from a season's."""

import datetime
from collections.abc import Sequence

from django.db import transaction

from games import formats, seating
from games.features.common.services.base import Refused, log
from games.features.common.services.locks import changing_club
from games.features.common.services.roster import team_for
from games.features.scoring.queries.games import UNSETTLED
from games.features.tournaments.queries.tournament import Tournament
from games.features.tournaments.services.check_in import check_in, entrant_for
from games.features.tournaments.services.tournaments import (
    changing_tournament,
    checked_rules,
    create_tournament,
    seating_refusals,
    set_options,
)
from games.models import Actor, Club, Event, Player, Round, Season, Stage, StageOptions, Team
from games.rules import Rules


def _teams(club: Club, actor: Actor, seeds: Sequence[Player | Team], *, balanced: bool) -> list[Team]:
    """Players pair off: first with last if `balanced`, else first with second."""
    players = {one.pk: one for one in seeds if isinstance(one, Player)}
    if not players:
        if len(set(seeds)) < max(len(seeds), 2):
            raise Refused("A knockout needs at least 2 different teams.")
        return [one for one in seeds if isinstance(one, Team)]
    with seating_refusals():
        pairs = seating.pair_off([one.pk for one in seeds], balanced=balanced)
    return [team_for(club=club, actor=actor, members=[players[a], players[b]]) for a, b in pairs]


@transaction.atomic
def create_knockout(
    *,
    club: Club,
    actor: Actor,
    name: str,
    date: datetime.date,
    seeds: Sequence[Player | Team],
    season: Season | None = None,
    double: bool = False,
    match_length: int = 1,
    balanced: bool = True,
    rules: Rules | None = None,
) -> Event:
    """A knockout event of its own, with these teams (or these players, paired off) checked in, best first."""
    teams = _teams(club, actor, seeds, balanced=balanced)
    event = create_tournament(
        club=club,
        actor=actor,
        name=name,
        date=date,
        season=season,
        format=formats.KNOCKOUT,
        options=StageOptions(expected=len(teams), double=double, match_length=match_length, seeded=True),
        rules=rules,
    )
    check_in(event=event, actor=actor, who=teams)
    return event


def why_no_knockout(tournament: Tournament) -> str:
    """What stands in the way of drawing a knockout from the first stage, if anything."""
    if tournament.first.is_knockout:
        return "This event is a knockout already."
    if tournament.current is None:
        return "Play a round first, so that there are standings to seed it from."
    if tournament.current.stage.is_knockout:
        return "The knockout has begun, so its draw stands."
    unsettled = tournament.first.games.filter(UNSETTLED, round__isnull=False)
    for number, table in unsettled.order_by("round__number", "table").values_list("round__number", "table"):
        return f"Round {number}, table {table} needs a result before the knockout can be drawn."
    return ""


def draw_knockout(
    *,
    event: Event,
    actor: Actor,
    seeds: Sequence[Player | Team],
    double: bool = False,
    match_length: int = 1,
    balanced: bool = True,
    rules: Rules | None = None,
) -> Stage:
    """End the first stage, and go on with these entrants, best first. It can be redrawn until it begins."""
    # Pairing off makes teams, and the club's lock comes before the event's.
    with changing_club(event.club, actor), changing_tournament(event, actor) as tournament:
        if problem := why_no_knockout(tournament):
            raise Refused(problem)
        for one in seeds:
            entrant = entrant_for(tournament, one)
            if not (entrant and entrant.present):
                raise Refused(f"{one} is not here, so can't go through.")
        teams = _teams(tournament.event.club, actor, seeds, balanced=balanced)
        first = tournament.first
        Round.objects.filter(pk__in=[round_.pk for round_ in tournament.upcoming]).delete()
        set_options(first, rounds=len(tournament.begun), playoff=len(teams))
        stage, _ = Stage.objects.update_or_create(
            event=event,
            number=first.number + 1,
            defaults={
                "format": formats.KNOCKOUT,
                "options": StageOptions(double=double, match_length=match_length, seeded=True).as_stored(),
                "house_rules": checked_rules(formats.KNOCKOUT, rules or first.rules).as_dict(),
                "seeds": [team.pk for team in teams],
            },
        )
        log(actor, "knockout.drawn", event, after={"seeds": stage.seeds})
        return stage


def cancel_knockout(*, event: Event, actor: Actor) -> None:
    """Go back to the first stage, before the knockout's first round."""
    with changing_tournament(event, actor) as tournament:
        stage, first = tournament.stage, tournament.first
        if stage is first:
            return
        if any(round_.stage is stage for round_ in tournament.rounds):
            raise Refused("The knockout has begun, so its draw stands.")
        # Any games that it still has were set aside, and must outlive it.
        stage.games.update(stage=first, match=None)
        stage.delete()
        set_options(first, playoff=0)
        log(actor, "knockout.cancelled", event)
