"""What is unsettled in an event or a season. Every page, print, post, payout and closing step asks here."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count, Exists, F, FilteredRelation, OuterRef, Q, QuerySet, Subquery

from games import formats
from games.features.common.queries.doubts import (
    forfeit_claims,
    in_question,
    unconfirmed,
    unfinished,
)
from games.features.common.queries.people import PERSON
from games.features.common.queries.strike_outs import is_struck_out
from games.features.scoring.queries.knockout import draw_from, set_aside_match
from games.features.scoring.queries.shown import short_result
from games.models import Award, Division, Entrant, Event, Fixture, Game, NightTotal, Season, Seat, Stage
from games.rules.english import counted
from games.standings.matches import MatchScore


class Unsettled(NamedTuple):
    #: What is open, as a sentence that anyone may read.
    text: str
    #: Where an organizer deals with it, and what they do there.
    address: str
    step: str
    #: Whether it is play that never happened. A night can end with that, and so it holds up no payout.
    is_unplayed: bool = False


def unsettled(owner: Event | Season, *, closing: bool = False) -> list[Unsettled]:
    """The questions that stand between these standings and final ones. It takes at most one query.

    A night with a claimed forfeit takes one more.
    While an event is open, games that are simply still to play are no question. `closing` lists those too,
    with the rounds and matches that nobody has begun, for up to three more queries. It also lists unconfirmed
    results outside a round, which no desk waits for.
    A canceled night has only what a phone sent for it and, at `closing`, its matches with no new date.
    """
    if not (closing or getattr(owner, "may_be_unsettled", True)):
        return []
    nights = Event.objects.filter(Q(pk=owner.pk) if isinstance(owner, Event) else Q(season=owner.pk))
    games: dict[Any, list[Game]] = defaultdict(list)
    for row in _stages_with_games(nights):
        games[row] += filter(None, [getattr(row, "game", None)])
    found = []
    for stage, its_games in games.items():
        is_over = closing or stage.event.is_closed
        # Where the cards were handed in as totals, a game that was only seated needs no score.
        expected = [
            game for game in its_games if game.entries or game.awaits_decision or not stage.has_totals
        ]
        items = [item for game in expected if (item := _about_game(game, is_over, closing))]
        if stage.counts_twice:
            text = "Someone has both games and a total for the night, so their points may count twice."
            items.append(Unsettled(text, f"/events/{stage.event_id}/totals/", "Check the totals"))
        if stage.has_claims and not stage.event.is_canceled:
            items += _about_claims(stage.event)
        if stage.is_knockout and not stage.event.is_canceled:
            items += _about_knockout(stage, its_games, is_over)
        night = "" if isinstance(owner, Event) else f"{stage.event}: "
        found += [item._replace(text=night + item.text) for item in items]
    if closing:
        found += _rounds_not_begun(nights)
        found += _matches_without_result(nights)
    return found


def title_playoffs() -> QuerySet[Event]:
    """The playoffs that can decide a season's champion: all but canceled ones and a lower division's."""
    lower = Division.objects.filter(season=OuterRef("season"), number__gt=1, teams=OuterRef("top_seed"))
    top_seed = Entrant.objects.filter(event=OuterRef("pk")).order_by("number").values("team")[:1]
    playoffs = Event.objects.filter(playoff__isnull=False).exclude(state=Event.State.CANCELED)
    return playoffs.alias(top_seed=Subquery(top_seed)).filter(~Exists(lower))


def _stages_with_games(nights: QuerySet[Event]) -> Iterator[Any]:
    """A row for each game that may matter, as its stage with `game` set, and for a knockout that has none."""
    for row in _doubtful_stages().filter(event__in=nights):
        if game := getattr(row, "game", None):
            game.first_team = row.first_team
            game.is_unfinished, game.is_unconfirmed = row.is_unfinished, row.is_unconfirmed
        yield row


@cache
def _doubtful_stages() -> Any:
    """This query takes several times longer to build than to run, so it is built once and then narrowed."""
    wanted = in_question("game__") | unfinished("game__") | unconfirmed("game__")
    wanted |= Q(format=formats.KNOCKOUT) | Q(counts_twice=True) | Q(has_claims=True)
    wanted &= ~Q(event__state=Event.State.CANCELED) | in_question("game__")
    first_team = Seat.objects.filter(game=OuterRef("game__pk"), number=0).values("team")[:1]
    # The champion that a closed season recorded, if it came from this event: the season's latest playoffs.
    playoffs = title_playoffs().filter(season=OuterRef("season")).order_by("-date", "-pk")
    crowned = Award.objects.filter(season=OuterRef("event__season"), figure=Award.WON_PLAYOFFS)
    crowned = crowned.alias(won=Subquery(playoffs.values("pk")[:1])).filter(won=OuterRef("event"))
    played = Seat.objects.filter(game__stage=OuterRef(OuterRef("pk")), counted=True, fill_in=False)
    totals = NightTotal.objects.live().filter(event=OuterRef("event"))
    doubled = totals.annotate(person=PERSON).filter(
        Exists(played.alias(who=PERSON).filter(Q(who=OuterRef("person")) | Q(team=OuterRef("team"))))
    )
    rows: Any = Stage.objects.annotate(has_totals=Exists(totals), counts_twice=Exists(doubled))
    rows = rows.annotate(has_claims=Exists(forfeit_claims().filter(fixture__event=OuterRef("event"))))
    rows = rows.annotate(game=FilteredRelation("games")).filter(wanted)
    rows = rows.annotate(first_team=Subquery(first_team), crowned=Subquery(crowned.values("team")[:1]))
    rows = rows.annotate(is_unfinished=unfinished("game__"), is_unconfirmed=unconfirmed("game__"))
    rows = rows.select_related("event", "game__round", "game__match__home", "game__match__away")
    return rows.order_by("event__date", "pk", "game__pk")


def _about_game(game: Any, is_over: bool, closing: bool) -> Unsettled | None:
    if game.disputed:
        trouble, step = "the result is disputed", "Settle it"
    elif game.awaits_decision:
        trouble, step = "an entry is waiting for the organizer’s decision", "Decide it"
    elif game.question_kind:
        trouble, step = "the score needs checking", "Check it"
    elif game.is_unconfirmed and (closing or game.round_id):
        trouble, step = "the other side has not confirmed the result", "Check and confirm it"
    elif game.is_unfinished and is_over:
        trouble, step = "there is no result yet", "Enter it"
    else:
        return None
    if game.round:
        where = f"Round {game.round.number}, table {game.table}"
    elif game.match:
        where = f"{game.match.home} vs. {game.match.away}"
    elif game.removal_id:
        where = "A game that was taken out"
    else:
        where = f"The game at {short_result(game)}"
    is_unplayed = not (game.question_kind or game.finished)
    return Unsettled(f"{where}: {trouble}.", game.get_absolute_url(), step, is_unplayed)


def _about_claims(night: Event) -> Iterator[Unsettled]:
    claims = forfeit_claims().filter(fixture__in=night.fixtures.filter(~is_struck_out()))
    for claim in claims.select_related("team", "fixture__match__home", "fixture__match__away").order_by("pk"):
        assert claim.fixture is not None
        text = f"{claim.fixture}: a claim that {claim.team} forfeited is waiting for the organizer."
        yield Unsettled(text, claim.fixture.get_absolute_url(), "Decide it")


def _about_knockout(stage: Any, games: list[Game], is_over: bool) -> list[Unsettled]:
    event = stage.event
    step = "Reopen the event, and play it from the desk" if event.is_closed else "Play it from the desk"
    if not stage.seeds:
        not_begun = Unsettled("The knockout has not begun.", event.get_absolute_url(), step, is_unplayed=True)
        return [not_begun] if is_over else []
    draw = draw_from(stage, stage.seeds, [game for game in games if game.match and game.match.code])
    voided = [game.match for game in games if game.match and game.match.former_code]
    address, found = event.get_absolute_url(), []
    for tally in draw.awaiting_game:
        if is_over or tally.games[-1].winner is None:
            text = f"{tally.match.home} vs. {tally.match.away}: the match needs another game."
            found.append(Unsettled(text, address, step, is_unplayed=True))
    for match in draw.ready:
        if set_aside_match(voided, match):
            text = f"{match.label}: this match was set aside, and counts again once its round is started."
            restart = "Reopen the event, and start the round" if event.is_closed else "Start it from the desk"
            found.append(Unsettled(text, address, restart))
        elif any(one.former_code == match.code for one in voided):
            text = f"{match.label}: a result was corrected, so this match must be played again."
            found.append(Unsettled(text, address, step, is_unplayed=True))
        elif is_over:
            text = f"{match.label}: this match is still to be played."
            found.append(Unsettled(text, address, step, is_unplayed=True))
    if stage.crowned and stage.crowned != draw.bracket.champion:
        text = "A result was corrected after the season’s champion was recorded."
        found.append(
            Unsettled(text, f"/seasons/{event.season_id}/settings/", "Reopen the season, and close it again")
        )
    return found


@cache
def _open_tournaments() -> QuerySet[Any]:
    """The first stage of each that is not on paper totals, with its rounds counted."""
    firsts = Stage.objects.filter(number=1, event__kind=Event.Kind.TOURNAMENT, event__state=Event.State.OPEN)
    firsts = firsts.filter(~Exists(NightTotal.objects.live().filter(event=OuterRef("event"))))
    return firsts.select_related("event").annotate(
        planned=Count("rounds", distinct=True),
        begun=Count("rounds", Q(rounds__started_at__isnull=False) | Q(rounds__plan=None), distinct=True),
        in_event=Count("event__stages", distinct=True),
    )


def _rounds_not_begun(nights: QuerySet[Event]) -> Iterator[Unsettled]:
    for stage in _open_tournaments().filter(event__in=nights).order_by("event__date", "pk"):
        if stage.is_knockout or stage.in_event > 1:
            continue
        total = (
            stage.planned if stage.format_entry.plan_sets_rounds else stage.settings.rounds or stage.planned
        )
        address = stage.event.get_absolute_url()
        if total > stage.begun:
            yield Unsettled(
                f"{stage.event}: {counted(total - stage.begun, 'round')} still to play.",
                address,
                "Go to the desk",
            )
        if stage.settings.playoff:
            yield Unsettled(f"{stage.event}: the knockout is still to be drawn.", address, "Go to the desk")


@cache
def _match_scores() -> QuerySet[Fixture, Any]:
    """For each match that is to be played, its id and then the first fields of its `MatchScore`."""
    fixtures = Fixture.objects.filter(~is_struck_out(), forfeited_by_both=0)
    at_home = Q(match__games__seats__team=F("match__home"), match__games__seats__counted=True)
    counts = {
        name: Count("match__games", at_home & Q(match__games__seats__outcome=outcome), distinct=True)
        for name, outcome in (("wins", "W"), ("losses", "L"), ("ties", "T"))
    }
    return fixtures.annotate(**counts).values_list("pk", "match__length", "match__best_of", *counts)


def _matches_without_result(nights: QuerySet[Event]) -> Iterator[Unsettled]:
    undecided = []
    for pk, *score in _match_scores().filter(event__in=nights):
        if not MatchScore(*score).decided:
            undecided.append(pk)
    # A canceled night holds no result, so all of its matches are among these.
    waiting = Fixture.objects.filter(pk__in=undecided)
    for one in waiting.select_related("event", "match__home", "match__away").order_by("event__date", "pk"):
        if one.event.is_canceled:
            text = f"{one.event} was canceled, and {one} has no new date."
            yield Unsettled(text, one.get_absolute_url(), "Give it a date")
        else:
            yield Unsettled(
                f"{one.event}: {one} has no result yet.", one.get_absolute_url(), "Open the match"
            )
