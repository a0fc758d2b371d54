"""Which layout a row of column titles stands for, and which column holds what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from games.sheets.columns import ENTRY_COLUMNS
from games.sheets.dates import readings


class FileLayout(StrEnum):
    HANDS = "hands"
    GAMES = "games"
    CARDS = "cards"
    TOTALS = "totals"


@dataclass
class Header:
    layout: FileLayout
    titles: Sequence[str]
    #: Each column's index, by its role, such as "date", ("player", side, partner), or ("score", side).
    indexes: dict[object, int] = field(default_factory=dict)
    #: A warning, if the titles could be read more than one way.
    assumed: str = ""
    line: int = 1

    def label(self, role: object) -> str:
        if role not in self.indexes:
            return ""
        return f"“{self.titles[self.indexes[role]]}”"


def _by_title(roles: dict[str, str]) -> dict[str, str]:
    return {title: role for role, titles in roles.items() for title in titles.split("|")}


_GENERAL_ROLES = _by_title(
    {
        "date": "date|game date|date played|played|played on|when|match date|timestamp|date time",
        "season": "season|season name",
        "event": "event|event name|night|tournament|week",
        "round": "round|rd|rnd",
        "table": "table|tbl",
        "rules": "rules|house rules|preset",
        "ending": "ending|ended by",
        **{name: name.replace("_", " ") for name in ("game_id", "event_id", "event_date")},
        **{name: name for name in ("reason", "details")},
    }
)
_CARD_ROLES = _by_title(
    {
        "name": "name|player|player name|your name",
        "partner": "partner|partner name|partner s name|teammate",
        "total": "total|total score|total points|score|points|pts|points for|our score|final score|us",
        "against": "against|points against|opponent score|opponents score|opponent s score|opp score"
        "|opponent points|opponents points|their score|them",
        "game": "game",
    }
)
_NAME_TITLES = {"name", "names", "player", "players", "player name", "member", "members"}
_OPPONENT = re.compile(r"(?:opponents?|opp)(?: [1-4a-d])?(?: name)?")
_CARD_HAND = re.compile(
    r"(?:(score|points|called|call|caller) )?(?:hand|h) (\d{1,2})(?: (score|points|called|call|caller))?"
)

_SIDE_WORDS = {"team", "side", "pair", "partnership", "couple", "t"}
_PLAYER_WORDS = {"player", "players", "p", "name", "names", "member", "partner", "seat"}
_SCORE_WORDS = {"score", "scores", "points", "pts", "total", "result"}
_NUMBERINGS = {"1": 0, "2": 1, "3": 2, "4": 3, "5": 4, "6": 5, "a": 0, "b": 1, "c": 2, "d": 3}
_SIDES = {
    **dict.fromkeys(("home", "us", "we", "our", "for", "ns", "north", "south"), 0),
    **dict.fromkeys(("away", "visitor", "visitors", "visiting", "them", "they", "their", "against"), 1),
    **dict.fromkeys(("ew", "east", "west", "opponent", "opponents", "opp"), 1),
}
_OUTCOMES = {
    **dict.fromkeys(("winner", "winners", "winning", "win"), 0),
    **dict.fromkeys(("loser", "losers", "losing", "lose"), 1),
}
_COMPASS = {"north", "south", "east", "west"}
_EXTRAS = {"id", "loners", "euchres"}
_KNOWN = {*_SIDE_WORDS, *_PLAYER_WORDS, *_SCORE_WORDS, *_NUMBERINGS, *_SIDES, *_OUTCOMES, *_EXTRAS}
_KNOWN |= {"final", "of", "s", "game"}
_SPELLED = {"one": "1", "two": "2", "three": "3", "four": "4", "first": "1", "second": "2"}
#: A remark in brackets is ignored, as in "Date (day first)". The side in "Player 1 (Team A)" is kept.
_REMARK = re.compile(r"\((?!team|side|pair|home|away|win|los|them|hand)[^)]{4,}\)", re.IGNORECASE)
_JOINED = {"north south": "ns", "n s": "ns", "east west": "ew", "e w": "ew"}


def plain_title(title: str) -> str:
    """A title without its letter case and punctuation: "TeamA_Player1" is "team a player 1"."""
    title = _REMARK.sub("", title[:80])
    for word in ("team", "player", "score", "points", "side", "partner"):
        title = re.sub(f"(?i)({word}s?(?!hip))", r" \1 ", title)
    words = re.findall(r"[^\W\d_]+|\d+", title.casefold())
    text = " ".join(_SPELLED.get(word, word) for word in words if word not in ("no", "number", "num"))
    return re.sub(r"\b(north south|east west|n s|e w)\b", lambda found: _JOINED[found[0]], text)


def recognise(titles: Sequence[str]) -> Header | None:
    """The header that these titles make, or None if they fit no layout."""
    names = [plain_title(title) for title in titles]
    indexes: dict[object, int] = {}
    for index, name in enumerate(names):
        if name in _GENERAL_ROLES:
            indexes.setdefault(_GENERAL_ROLES[name], index)
    if "game_id" in indexes and {"entry", "kind"} <= set(names):
        own = {plain_title(column): column for column in ENTRY_COLUMNS}
        indexes |= {own[name]: index for index, name in enumerate(names) if name in own}
        return _games_header(Header(FileLayout.HANDS, titles, indexes), names)
    return (
        _cards_header(Header(FileLayout.CARDS, titles, dict(indexes)), names)
        or _games_header(Header(FileLayout.GAMES, titles, indexes), names)
        or _totals_header(titles, names)
    )


def night_number(title: str) -> int:
    """The 3 of "Week 3", or else 0."""
    found = re.fullmatch(r"(?:week|wk|w|night) (\d{1,3})", plain_title(title))
    return int(found[1]) if found and len(title) < 20 else 0


def _totals_header(titles: Sequence[str], names: list[str]) -> Header | None:
    name_columns = [index for index, name in enumerate(names) if name in _NAME_TITLES]
    if len(name_columns) != 1:
        return None
    # A date that lacks its year is taken for a night too, so that the message can say what it lacks.
    nights = [
        index
        for index, title in enumerate(titles)
        if night_number(title) or readings(title) or (not title.isdigit() and readings(f"{title[:40]} 2000"))
    ]
    indexes: dict[object, int] = {"name": name_columns[0]}
    indexes |= {("night", index): index for index in nights}
    return Header(FileLayout.TOTALS, titles, indexes) if len(nights) > 1 else None


def _cards_header(header: Header, names: list[str]) -> Header | None:
    indexes, opponents = header.indexes, 0
    for index, name in enumerate(names):
        if name in _CARD_ROLES:
            role = _CARD_ROLES[name]
            if role in ("name", "partner") and role in indexes:
                return None
            if name == "total" or role not in indexes:
                indexes[role] = index
        elif _OPPONENT.fullmatch(name):
            indexes["opponent", opponents] = index
            opponents += 1
        elif found := _CARD_HAND.fullmatch(name):
            is_call = (found[1] or found[3] or "").startswith("call")
            indexes.setdefault(("called" if is_call else "hand", int(found[2])), index)
    if "game" in indexes:
        indexes.setdefault("round", indexes.pop("game"))
    has_table = opponents or {"table", "round", "partner"} <= indexes.keys()
    return (
        header if "name" in indexes and has_table and ("total" in indexes or ("hand", 1) in indexes) else None
    )


class _Column(NamedTuple):
    position: int
    #: "player", "team" or "score".
    role: str
    side: int | None
    #: A number that is not the side's: the 2 of "Player 2".
    numbering: int | None
    #: "id", "loners" or "euchres" for a column of those, and otherwise empty.
    extra: str
    words: list[str]

    @property
    def by_outcome(self) -> bool:
        return any(word in _OUTCOMES for word in self.words)


def _classify(index: int, name: str) -> _Column | None:
    words = name.split()
    if not words or not _KNOWN.issuperset(words):
        return None
    side = next(((_SIDES | _OUTCOMES)[word] for word in words if word in _SIDES or word in _OUTCOMES), None)
    numberings = []
    for before, word in zip(["", *words], words, strict=False):
        if word in _NUMBERINGS and before in _SIDE_WORDS and side is None:
            side = _NUMBERINGS[word]
        elif word in _NUMBERINGS:
            numberings.append(_NUMBERINGS[word])
    extra = next((word for word in words if word in _EXTRAS), "")
    is_score = bool(_SCORE_WORDS.intersection(words))
    if side is None and numberings and (is_score or len(numberings) > 1 or _SIDE_WORDS.intersection(words)):
        side = numberings.pop(0)
    numbering = numberings[0] if numberings else None
    if is_score:
        return _Column(index, "score", side, None, extra, words)
    one_player = {"player", "p", "partner", "seat", "member", *_COMPASS}.intersection(words)
    if one_player or (numbering is not None and (side is not None or "name" in words)):
        return _Column(index, "player", side, numbering, extra, words)
    if side is not None or _SIDE_WORDS.intersection(words) or "players" in words:
        return _Column(index, "team", side, None, extra, words)
    return None


def _games_header(header: Header, names: list[str]) -> Header | None:
    taken = set(header.indexes.values())
    found = [_classify(index, name) for index, name in enumerate(names) if index not in taken]
    columns = [column for column in found if column]
    players, teams, scores = (
        [column for column in columns if column.role == role and not column.extra]
        for role in ("player", "team", "score")
    )
    # Beside columns that say who played, a "Winner" only repeats the result.
    if sum(not column.by_outcome for column in players + teams) > 1:
        players, teams, scores = ([c for c in some if not c.by_outcome] for some in (players, teams, scores))
    if sum(column.side is not None for column in scores) > 1:
        scores = [column for column in scores if column.side is not None]
    elif len(scores) > 2:
        scores = [column for column in scores if column.words == scores[0].words]
    if not scores and players and len(teams) > 1 and header.layout == FileLayout.GAMES:
        # Beside the players' own columns, "Us" and "Them" hold the scores.
        scores, teams = teams, []
    sides = max(len(scores), 2) if scores else len(teams)
    if sides not in (2, 3) or not (scores or header.layout == FileLayout.HANDS):
        return None

    indexes = header.indexes
    if len(scores) == 1:
        indexes["scores"] = scores[0].position
    else:
        indexes |= {("score", side): column.position for side, column in _in_order(scores)}
    if len(teams) > sides:
        # "Team 1" beside "Team 1 players".
        indexes |= {("players", c.side): c.position for c in teams if "players" in c.words}
        teams = [column for column in teams if "players" not in column.words]
    if len(teams) == sides:
        indexes |= {("team", side): column.position for side, column in _in_order(teams)}
    if players and not _seat_players(header, players, sides, scores):
        return None
    for column in columns:
        if column.extra:
            about = (
                ("player", column.side, column.numbering)
                if column.role == "player"
                else ("team", column.side)
            )
            indexes.setdefault((*about, column.extra), column.position)
    has_everyone = all(("player", side, 0) in indexes or ("team", side) in indexes for side in range(sides))
    return header if has_everyone else None


def _in_order(columns: list[_Column]) -> list[tuple[int, _Column]]:
    """A column for each side: by the sides that they name, or else from left to right."""
    if {column.side for column in columns} == set(range(len(columns))):
        columns = sorted(columns, key=lambda column: column.side or 0)
    return list(enumerate(columns))


def _seat_players(header: Header, players: list[_Column], sides: int, scores: list[_Column]) -> bool:
    """Give each player's column a side in the header, and say whether they divide evenly into sides."""
    if len(players) not in (sides, 2 * sides):
        return False
    each = len(players) // sides
    if any(column.side is not None for column in players):
        of_side = [column.side or 0 for column in players]
    elif len(set(passed := [sum(s.position < c.position for s in scores) for c in players])) == sides:
        # Each score stands beside its own players, whatever they are numbered.
        of_side = [count - passed[0] for count in passed]
    elif len({(c.numbering, "partner" in c.words) for c in players if c.numbering is not None}) == len(
        players
    ):
        numberings = [column.numbering or 0 for column in players]
        ranks = [sorted(set(numberings)).index(numbering) for numbering in numberings]
        if len(set(numberings)) == sides or "seat" in players[0].words:
            of_side = [rank % sides for rank in ranks]
        else:
            of_side = [rank // each for rank in ranks]
            if each > 1:
                first, second = (
                    header.titles[c.position] for c in sorted(players, key=lambda c: c.numbering or 0)[:2]
                )
                header.assumed = (
                    f"“{first}” and “{second}” were read as partners. If they are not, title the "
                    "columns “Side 1 player 1”, “Side 1 player 2” and so on."
                )
    else:
        of_side = [number // each for number in range(len(players))]
    for side in range(sides):
        own = [column for column, its in zip(players, of_side, strict=True) if its == side]
        if len(own) != each:
            return False
        own.sort(key=lambda column: ("partner" in column.words, column.numbering or 0))
        header.indexes |= {("player", side, partner): column.position for partner, column in enumerate(own)}
    return True
