"""The layout with a row per player per round, as typed up from paper cards."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from games.sheets.card_scores import TableCards
from games.sheets.card_tables import Card, find_tables, settle_names
from games.sheets.cells import Row, Source, clockwise, is_bye, quoted, seated
from games.sheets.names import name_key
from games.sheets.records import BadFile, ByeRecord, Claim, GameRecord, Named, Problem

_ALONE = {
    **dict.fromkeys(("v", "✓", "✔", "√", "y", "yes", "c", "called"), False),
    **dict.fromkeys(("x", "a", "alone", "l", "loner"), True),
}


def read_cards(source: Source, rows: Iterable[Row]) -> Iterator[Claim]:
    hands = [role for role in source.header.at if isinstance(role, tuple) and role[0] in ("hand", "called")]
    rounds: defaultdict[object, dict[str, Card]] = defaultdict(dict)
    meetings: Counter[object] = Counter()
    for row in rows:
        card = _card(row, hands)
        if not card.name:
            row.fail("name", "The player's name is missing.")
        if not card.name or is_bye(card.name):
            continue
        when = [card.whereabouts[part] for part in ("place", "date", "round")]
        if when[-1] is None:
            if "round" in row.at and not row.failed:
                row.fail("round", "The round is missing.")
            # With no rounds to go by, a player's nth card with these people is their nth game together.
            when.append(frozenset({card.key, *(name_key(name) for _, name in card.mentions())}))
            meetings[*when, card.key] += 1
            when.append(meetings[*when, card.key])
        if (first := rounds[tuple(when)].setdefault(card.key, card)) is not card:
            message = f"{card.name} has two cards for one round. If they are two people, name them apart."
            source.report(Problem(message, (first.row.line, row.line), source.header.label("name")))

    regulars = Counter(key for cards in rounds.values() for key in cards)
    for cards in rounds.values():
        playing = _without_byes(source, cards)
        _fill_in_opponents(playing)
        for sides in find_tables(playing):
            seats = [playing.get(key) for key in clockwise([list(side) for side in sides])]
            if any(card and card.row.failed for card in seats):
                continue
            names = settle_names(sides, playing, regulars)
            try:
                table = TableCards(seats, len(sides))
            except BadFile as error:
                source.report(*error.problems)
                continue
            game = GameRecord(
                **table.cards[0].whereabouts,
                seats=seated([[Named(names[key]) for key in side] for side in sides]),
                table=table.cards[0].table,
                review=table.review,
            )
            game.lines = table.lines
            yield Claim(game, len(sides), table.entries, table.cards[0].row.rules())


def _card(row: Row, hands: list[tuple[str, int]]) -> Card:
    points, calls = {}, {}
    for role in hands:
        if (text := row.text(role).lower()) in ("", "-", "–"):
            continue
        if role[0] == "hand":
            points[role[1]] = row.whole(role) or 0
        elif text in _ALONE:
            calls[role[1]] = _ALONE[text]
        else:
            row.fail(role, f"{quoted(text)} is not a mark. Write v for naming trump, or x for going alone.")
    return Card(
        row=row,
        name=row.name("name"),
        partner=row.name("partner"),
        opponents=[name for number in range(4) if (name := row.name(("opponent", number)))],
        table=None if is_bye(row.text("table")) else row.whole("table", 1, 999),
        whereabouts=row.whereabouts(),
        total=row.whole("total"),
        against=row.whole("against"),
        points=points,
        calls=calls,
    )


def _without_byes(source: Source, cards: dict[str, Card]) -> dict[str, Card]:
    playing = {}
    for key, card in cards.items():
        if not all(map(is_bye, card.opponents or [card.partner or card.row.text("table")])):
            playing[key] = card
            if any(is_bye(name) for _, name in card.mentions()):
                card.row.fail("name", f"{card.name}'s card names both Bye and real opponents.")
            continue
        award = card.added_up if card.total is None else card.total
        sat_out = [card.name]
        if card.partner and not is_bye(card.partner) and name_key(card.partner) not in cards:
            sat_out.append(card.partner)
        source.reading.byes += [ByeRecord(**card.whereabouts, player=Named(n), award=award) for n in sat_out]
    return playing


def _fill_in_opponents(cards: dict[str, Card]) -> None:
    """A card that gives its table's number need not name the opponents."""
    tables = defaultdict(list)
    for card in cards.values():
        tables[card.table].append(card)
    for card in cards.values():
        if card.table and not card.opponents:
            own = (card.key, name_key(card.partner))
            card.opponents = [other.name for other in tables[card.table][:6] if other.key not in own]
