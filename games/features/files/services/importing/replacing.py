"""Putting away the results that a file replaces, and bringing them back when its import is undone.

They wait whole in a hidden event, one for each night. The caller holds the club's lock.
"""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any
from uuid import uuid4

from django.db.models import F, QuerySet
from django.utils import timezone

from games.features.common.queries.people import PERSON
from games.features.common.queries.roster import Roster
from games.features.common.services.base import Refused, bump_event, log
from games.features.common.services.locks import check_not_canceled
from games.features.files.queries.imports import players_in_use
from games.features.files.services.importing.additions import Replaced
from games.features.standings.queries.entries import night_has_entries
from games.models import (
    Actor,
    Bye,
    Event,
    Game,
    Import,
    NightTotal,
    OpeningBalance,
    Player,
    Replacement,
    Seat,
    Stage,
)
from games.standings.figures import BalanceFigures

Kind = Replacement.Kind
_TOTALS = (NightTotal, OpeningBalance)


def put_away(replaced: Replaced, saving: Import, actor: Actor) -> None:
    by_night: defaultdict[int, Replaced] = defaultdict(Replaced)
    for game in replaced.games:
        by_night[game.event_id].games.append(game)
    for bye in replaced.byes:
        by_night[bye.event_id].byes.append(bye)
    for total in replaced.totals:
        by_night[total.event_id].totals.append(total)
    for pk in sorted(by_night):
        bump_event(pk)
        _put_away_from(pk, by_night[pk], saving, actor)
    for stand_in, uid in replaced.ids.items():
        Game.objects.filter(club=saving.club_id, uid=stand_in).update(uid=uid)


def _put_away_from(pk: int, replaced: Replaced, saving: Import, actor: Actor) -> None:
    changed = Refused("A night was changed during the import, so nothing was saved. Send the file again.")
    night = Event.objects.filter(pk=pk).first()
    versions = {game.pk: game.version for game in replaced.games}
    games = list(Game.objects.select_for_update().filter(pk__in=versions, event=pk).order_by("pk"))
    if night is None or {game.pk: game.version for game in games} != versions:
        raise changed
    holder = Event.objects.create(club=saving.club, date=night.date, joins=night, hidden=True)
    stage = Stage.objects.create(event=holder, house_rules=saving.club.house_rules)
    records = [Replacement(made_by=saving, kind=Kind.RESULTS, night=night, holder=holder)]

    for game in games:
        place = {"round_id": game.round_id, "match_id": game.match_id, "uid": game.uid}
        records.append(Replacement(made_by=saving, kind=Kind.PLACE, game=game, **place))
        game.uid = uuid4()
    Game.objects.bulk_update(games, ["uid"])
    moved = Game.objects.filter(pk__in=versions)
    moved.update(event=holder, stage=stage, round=None, match=None, version=F("version") + 1)
    Seat.objects.filter(game__in=versions).update(counted=False)

    byes = Bye.objects.filter(pk__in=[bye.pk for bye in replaced.byes], event=night)
    for bye in byes:
        records.append(Replacement(made_by=saving, kind=Kind.PLACE, bye=bye, round_id=bye.round_id))
    byes.update(event=holder, round=None)

    for model in _TOTALS:
        is_balance = model is OpeningBalance
        ids = [one.pk for one in replaced.totals if isinstance(one.figures, BalanceFigures) == is_balance]
        if model.objects.live().filter(pk__in=ids, event=night).update(event=holder) != len(ids):
            raise changed
    Replacement.objects.bulk_create(records)
    log(actor, "scores.replaced", night, before={"results": len(replaced)})


def _players_in(holders: Iterable[int]) -> set[int]:
    found: set[int] = set()
    seats = Seat.objects.filter(game__event__in=holders)
    for seated, regular in seats.values_list("player", "stands_in_for"):
        found.add(seated)
        found.add(regular or seated)
    for model in (Bye, *_TOTALS):
        rows: QuerySet[Any] = model._base_manager.filter(event__in=holders)
        found.update(rows.exclude(player=None).values_list("player", flat=True))
    return found


def hide_what_is_left_empty(saving: Import) -> None:
    """A misspelling that an import made into a player goes with its last result, and so does a wrong date."""
    made = list(saving.replacements.filter(kind=Kind.RESULTS).select_related("night"))
    for one in made:
        night = one.night
        assert night
        held = (night.games, night.byes, night.ledger, night.sign_ups)
        is_used = night_has_entries(night) or any(rows.exists() for rows in held)
        if night.imported_by_id and not (night.is_ladder or is_used):
            saving.replacements.create(kind=Kind.EMPTY_NIGHT, night=night, season=night.season, uid=night.uid)
            Event.objects.filter(pk=night.pk).update(hidden=True, season=None, uid=uuid4())
    players = Player.objects.filter(pk__in=_players_in([one.holder_id for one in made if one.holder_id]))
    players = players.filter(anonymous=False, merged_into=None).exclude(imported_by=None)
    for player in players.exclude(pk__in=players_in_use(players)):
        saving.replacements.create(kind=Kind.UNUSED_PLAYER, player=player, uid=player.uid)
        Player.objects.filter(pk=player.pk).update(hidden=True, uid=uuid4())


def bring_back(done: Import) -> None:
    """Call it once the import's own results have left the club's nights."""
    for made in done.replacements.filter(kind=Kind.EMPTY_NIGHT):
        _show(Event.with_hidden.filter(club=done.club_id), made.night_id, made)
        Event.objects.filter(pk=made.night_id or 0).update(season=made.season_id)
    for made in done.replacements.filter(kind=Kind.RESULTS).select_related("night", "holder"):
        assert made.night and made.holder
        check_not_canceled(made.night)
        bump_event(made.night.pk)
        # A later import may have hidden a player whose results come back now.
        players = _players_in([made.holder.pk])
        for hidden in Replacement.objects.filter(kind=Kind.UNUSED_PLAYER, player__in=players):
            _show_player(hidden, done, beside=players)
        _bring_back_to(made.night, made.holder, done)
        made.holder.delete()


def _show(rows: QuerySet[Any], pk: int | None, made: Replacement) -> None:
    rows.filter(pk=pk).update(hidden=False)
    if not rows.filter(uid=made.uid).exists():
        rows.filter(pk=pk).update(uid=made.uid)


def _show_player(hidden: Replacement, done: Import, *, beside: set[int]) -> None:
    """Somebody who has joined the roster under this name since is the same person, unless the two met."""
    roster, players = Roster(done.club), Player.with_hidden.filter(club=done.club_id)
    met = {roster.resolve(roster.by_id[pk]) for pk in beside if pk in roster.by_id}
    joined = [one for one in roster.matches(str(hidden.player)) if one not in met]
    _show(players, hidden.player_id, hidden)
    if len(joined) == 1:
        players.filter(pk=hidden.player_id or 0).update(merged_into=joined[0])
    hidden.delete()


def _bring_back_to(night: Event, holder: Event, done: Import) -> None:
    stage, games = night.stages.latest("number"), Game.objects.filter(club=done.club_id)
    # The import's own games are on their way out, but still hold their tables and ids.
    games.filter(imported_by=done, stage=stage).update(table=None)
    for made in done.replacements.filter(game__event=holder, kind=Kind.PLACE):
        assert made.uid and made.game_id
        games.filter(imported_by=done, uid=made.uid).update(uid=uuid4())
        if games.filter(uid=made.uid).exists():
            # A later file has brought this very game again.
            continue
        place = {"round": made.round_id, "match": made.match_id, "uid": made.uid}
        games.filter(pk=made.game_id).update(event=night, stage=stage, **place)
        Seat.objects.filter(game=made.game_id).exclude(outcome="").update(counted=True)
    for made in done.replacements.filter(bye__event=holder):
        Bye.objects.filter(pk=made.bye_id or 0).update(event=night, round=made.round_id)
    for model in _TOTALS:
        live = model.objects.live().annotate(person=PERSON)
        typed_since = live.filter(event=night).values("person")
        live.filter(event=holder, person__in=typed_since).update(undone_at=timezone.now())
        model.objects.filter(event=holder).update(event=night)
