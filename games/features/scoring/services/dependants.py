"""What a correction does to the games that were seated from the old result."""

from collections.abc import Iterator

from django.db.models import Max
from django.utils import timezone

from games.features.common.services.base import Refused, log
from games.features.scoring.queries.games import Sheet, load_sheets
from games.features.scoring.queries.knockout import Tally, load_draw
from games.models import Actor, Game, Hand, Round, Stage
from games.rules import words


class NeedsConsent(Refused):
    """Says what a correction affects. An organiser who agrees sends it again, with `Actor.consents`."""

    needs_consent = True


def _ask(actor: Actor, effects: list[str]) -> None:
    if effects and not actor.is_organiser:
        raise NeedsConsent(f"{' '.join(effects)} Ask the organiser to make this change.")
    if effects and not actor.consents:
        raise NeedsConsent(" ".join(effects))


def follow_correction(game: Game, actor: Actor, *, new_winner: bool) -> Iterator[tuple[Sheet, list[str]]]:
    """Call once a finished game's new result is saved, inside its transaction, which a refusal undoes.

    Gives each game that it sets aside, with the fields changed, for the caller to settle.
    """
    if game.round is None or game.is_set_aside:
        return
    stages = list(Stage.objects.filter(event=game.event_id).order_by("number"))
    stage = next(stage for stage in stages if stage.pk == game.stage_id)
    if not stage.is_knockout:
        _ask(actor, _what_stands(game.round, stage, stages[-1], new_winner=new_winner))
        return
    if not (new_winner and stage.seeds):
        return
    draw = load_draw(stage)
    surplus = [(tally, extra) for tally in draw.tallies.values() for extra in tally.surplus]
    labels = {match.code: match.label for match in draw.bracket.matches}
    affected = [_describe(t, labels.get(t.match.code, "Deciding final")) for t in draw.misfits]
    affected += [f"game {tally.games.index(extra) + 1} of this match" for tally, extra in surplus]
    if not affected:
        return
    lead = (
        "This changes a result that later games depend on. The bracket would be redrawn, and these set aside:"
    )
    _ask(actor, [lead, f"{'; '.join(affected)}.", "Their scores are kept, but no longer count."])

    why = "an earlier result was corrected"
    for tally in draw.misfits:
        sheets = list(load_sheets(tally.games))
        hands = {str(sheet.game.uid): [hand.key for hand in sheet.live] for sheet in sheets}
        tally.match.code, tally.match.set_aside = "", {"code": tally.match.code, "hands": hands}
        tally.match.save(update_fields=["code", "set_aside"])
        yield from ((sheet, set_aside(sheet, actor, why)) for sheet in sheets)
    for sheet in load_sheets(extra for _, extra in surplus):
        sheet.game.match = None
        yield sheet, set_aside(sheet, actor, why)
    stage.rounds.filter(games=None).delete()


def _what_stands(round_: Round, stage: Stage, last: Stage, *, new_winner: bool) -> list[str]:
    effects = []
    if new_winner and stage.follows_results:
        latest = stage.rounds.exclude(started_at=None).aggregate(latest=Max("number"))["latest"] or 0
        if latest > round_.number:
            effects.append(
                f"This changes a result that round {round_.number + 1} was seated from. The standings will "
                "follow, but the seating and scores of the rounds already begun stand."
            )
    if last.is_knockout and last.seeds:
        effects.append(
            "The knockout was seeded from these standings. Its teams and seeds stay as they were drawn, "
            "even if this changes who would have gone through."
        )
    return effects


def _describe(tally: Tally, label: str) -> str:
    scores = ", ".join(words.score_text(game.scores) for game in tally.games if game.entries)
    return f"{label}, {tally.match.home} against {tally.match.away} ({scores or 'no score yet'})"


def aside_round(stage_id: int) -> Round:
    closed = {"closed_at": timezone.now()}
    return Round.objects.get_or_create(stage_id=stage_id, number=Round.ASIDE, defaults=closed)[0]


def set_aside(sheet: Sheet, actor: Actor, why: str) -> list[str]:
    """Take a game out of play and out of the standings, erasing nothing. Gives the fields to settle.

    It moves to a closed round, so whatever its phones still send is held for the organiser.
    """
    game = sheet.game
    before = {"table": game.table, "scores": game.scores, "hands": [hand.key for hand in sheet.live]}
    at = f" at {words.score_text(game.scores)}" if sheet.live else ""
    game.round = aside_round(game.stage_id or 0)
    game.table, game.review = None, f"Set aside{at}, as {why}."
    for hand in sheet.live:
        hand.state = Hand.State.SET_ASIDE
    Hand.objects.filter(game=game, state=Hand.State.LIVE).update(state=Hand.State.SET_ASIDE)
    log(actor, "game.set-aside", game, before=before, after={"why": why})
    return ["round", "table", "match", "review"]
