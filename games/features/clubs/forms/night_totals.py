"""The grid of a night's totals: a row for each card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from django import forms
from django.http import QueryDict

from games.features.clubs.services.night_totals import NightTotal, shown_totals, total_label
from games.features.common.forms import SeenForm, SignedField, name_field
from games.features.common.queries.roster import Roster, name_key
from games.features.common.services.seen import Shown
from games.models import Player
from games.rules import limits
from games.rules.english import listed

_BLANK_ROWS = 6
_NAME = name_field("Name")
_FIGURES = {
    "points": (
        SignedField("Total", required=False),
        f"The total must be a whole number, up to {limits.SCORE}.",
    ),
    **{
        name: (
            forms.IntegerField(min_value=0, max_value=limits.SCORE, required=False),
            f"{name.title()} must be a whole number from 0 to {limits.SCORE}, or empty.",
        )
        for name in ("wins", "loners")
    },
}


@dataclass
class CardRow:
    """One row as it was typed."""

    name: str = ""
    points: str = ""
    wins: str = ""
    loners: str = ""
    error: str = ""
    #: The boxes that the error is about.
    wrong: list[str] = field(default_factory=list, init=False)

    def refuse(self, box: str, error: str) -> None:
        self.error = self.error or error
        self.wrong.append(box)


class TotalsForm(SeenForm, forms.Form):
    """Render its `rows`. Once it is valid, `changes` has only what the sender changed."""

    #: Names that the roster lacks. They are added once the sender has been asked.
    new_names: Sequence[str] = ()

    def __init__(
        self,
        data: QueryDict | None,
        *,
        roster: Roster,
        totals: Mapping[Player, NightTotal],
        expected: Sequence[Player],
        with_games: set[int],
    ) -> None:
        """`expected` are offered a row each. `with_games` are the ids of those who have games here."""
        super().__init__(data)
        self.roster, self.with_games = roster, with_games
        self.asked_about = data.getlist("new") if data else []
        self.shows(shown_totals(totals))
        self.changes: list[tuple[Player | str, NightTotal | None]] = []
        if data is None:
            self.rows = [self._row(one, totals.get(one)) for one in dict.fromkeys([*expected, *totals])]
        else:
            typed = zip_longest(*(data.getlist(box) for box in ("name", *_FIGURES)), fillvalue="")
            self.rows = [CardRow(*boxes) for boxes in typed if "".join(boxes).strip()]
        self.rows += [CardRow() for _ in range(_BLANK_ROWS)]

    def _row(self, player: Player, total: NightTotal | None) -> CardRow:
        row = CardRow(str(player), *("" if n is None else str(n) for n in (total or ())[:3]))
        if total and player.pk in self.with_games:
            row.refuse("points", f"{player} has games here too. Empty this total, or both will count.")
        return row

    def has_column(self) -> dict[str, bool]:
        return {name: any(getattr(row, name) for row in self.rows) for name in ("wins", "loners")}

    def clean(self) -> dict[str, Any]:
        if len(self.rows) - _BLANK_ROWS > limits.PLAYERS_PER_EVENT:
            raise forms.ValidationError(f"A night can have totals for {limits.PLAYERS_PER_EVENT} players.")
        typed: dict[Player | str, tuple[Player | str, NightTotal]] = {}
        for row in self.rows:
            total = self._total(row)
            if total is None or (who := self._who(row)) is None:
                continue
            key = name_key(who) if isinstance(who, str) else who
            if key in typed:
                row.refuse("name", f"{who} has a total in an earlier row. Keep only one.")
            elif isinstance(who, Player) and who.pk in self.with_games and self._is_changed(who, total):
                row.refuse("points", f"{who} has games here, so a total would count their points twice.")
            typed[key] = who, total
        if any(row.error for row in self.rows):
            raise forms.ValidationError("Nothing was saved. Check the rows that are marked.")

        self.changes = [(who, total) for who, total in typed.values() if self._is_changed(who, total)]
        kept = {total_label(who) for who, _ in typed.values()}
        emptied = {label for label, text in (self.saw or {}).items() if text} - kept
        self.changes += [
            (one, None) for one in self.roster.players(retired=True) if total_label(one) in emptied
        ]
        self.new_names = [who for who, _ in self.changes if isinstance(who, str)]
        if unasked := [name for name in self.new_names if name not in self.asked_about]:
            raise forms.ValidationError(
                f"Nothing is saved yet. The roster has no {listed(unasked, 'or')}. "
                "Correct the spelling, or save again to add them as new players."
            )
        return self.cleaned_data

    def has_been_told(self, now: Shown) -> None:
        """`now` has only the totals that were being changed. The page still shows the rest as they were."""
        super().has_been_told({**(self.saw or {}), **now})

    def _is_changed(self, who: Player | str, total: NightTotal) -> bool:
        return (self.saw or {}).get(total_label(who)) != str(total)

    def _total(self, row: CardRow) -> NightTotal | None:
        figures: dict[str, Any] = {}
        for box, (its_field, error) in _FIGURES.items():
            try:
                figures[box] = its_field.clean(getattr(row, box).strip())
            except forms.ValidationError:
                row.refuse(box, error)
        if not row.error and figures["points"] is None and (row.wins + row.loners).strip():
            row.refuse("points", "Give the total too, or empty the wins and loners.")
        return None if row.error or figures["points"] is None else NightTotal(**figures)

    def _who(self, row: CardRow) -> Player | str | None:
        """A player of the roster, or else a new name."""
        try:
            name = " ".join(_NAME.clean(row.name).split())
        except forms.ValidationError as refusal:
            row.refuse("name", refusal.messages[0])
            return None
        found = self.roster.matches(name)
        found = [one for one in found if name_key(str(one)) == name_key(name)] or found
        if not name:
            row.refuse("name", "Whose total is this? Type their name.")
        elif len(found) > 1:
            row.refuse("name", f"This could be {listed(found, 'or')}. Type the name as the roster has it.")
        return None if row.error else found[0] if found else name
