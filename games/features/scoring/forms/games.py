"""Starting a quick game, and changing who sits where."""

from collections.abc import Sequence
from typing import Any

from django import forms

from games.features.common.forms import SeenForm, name_field
from games.features.common.queries.roster import name_key
from games.features.scoring.forms.final_score import FinalScoreForm
from games.features.scoring.queries.evenings import who_could_sit
from games.features.scoring.queries.games import Sheet
from games.features.scoring.services.hands import new_key
from games.models import Player


class KeyedForm(SeenForm, forms.Form):
    """A write to a game. The key makes a second click, or a resend, change nothing."""

    key = forms.CharField(min_length=8, max_length=64, widget=forms.HiddenInput, initial=new_key)


class KeyedScoreForm(FinalScoreForm, KeyedForm):
    """A final score typed on the game's own page."""


def seat_field(label: str, names: Sequence[str], *, blank: str = "", radios: bool = False) -> forms.Field:
    """Picks a seat by its player's name. With `blank`, that may be left out."""
    options = [("", blank)] * bool(blank) + [(str(seat), name) for seat, name in enumerate(names)]
    return forms.TypedChoiceField(
        label=label,
        choices=options,
        coerce=int,
        empty_value=None,
        required=not blank,
        widget=forms.RadioSelect(attrs={"class": "chips"}) if radios else forms.Select,
    )


def seat_labels(seats: int) -> list[str]:
    return {
        2: ["First dealer", "Other player"],
        3: ["First dealer", "Dealer's left", "Dealer's right"],
        4: ["First dealer", "Dealer's left", "Dealer's partner", "Dealer's right"],
    }.get(seats, [f"Seat {number}" for number in range(1, seats + 1)])


class SeatNamesForm(forms.Form):
    """A name per seat, each optional."""

    def __init__(self, *args: Any, placeholders: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.placeholders, labels = placeholders, seat_labels(len(placeholders))
        for seat, (label, placeholder) in enumerate(zip(labels, placeholders, strict=True)):
            self.fields[f"name{seat}"] = name_field(label, placeholder=placeholder, list="known-names")

    def clean(self) -> dict[str, Any]:
        typed = [self.cleaned_data.get(f"name{seat}") for seat in range(len(self.placeholders))]
        keys = [name_key(name or old) for name, old in zip(typed, self.placeholders, strict=True)]
        for seat, name in reversed(list(enumerate(typed))):
            if name and keys.count(keys[seat]) > 1:
                self.add_error(
                    f"name{seat}", f"Two players are called {name}. Add an initial to tell them apart."
                )
                break
        return self.cleaned_data

    def names(self) -> list[str]:
        return [value for name, value in self.cleaned_data.items() if name.startswith("name")]


class RenameForm(SeatNamesForm, KeyedForm):
    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, placeholders=sheet.names(), **kwargs)
        for seat, name in enumerate(sheet.names()):
            self.fields[f"name{seat}"] = name_field(f"New name for {name}")


class DealerForm(KeyedForm):
    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["dealer"] = seat_field("Whose deal is it?", sheet.names())


class SwapSeatsForm(KeyedForm):
    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["other"] = 1
        self.seats = sheet.game.rules.seats
        self.fields["one"] = seat_field("Swap", sheet.names())
        self.fields["other"] = seat_field("with", sheet.names())

    def order(self) -> list[int]:
        one, other = self.cleaned_data["one"], self.cleaned_data["other"]
        return [{one: other, other: one}.get(seat, seat) for seat in range(self.seats)]


class NewcomerForm(KeyedForm):
    """Who gives up a seat, and who takes it. Once valid, `player` is unsaved if the name is new."""

    player: Player

    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.known = list(who_could_sit(sheet.game))
        self.seated = {seat.player.resolved_id for seat in sheet.occupants()}
        free = [(str(player.pk), str(player)) for player in self.known if player.pk not in self.seated]
        self.fields["seat"] = seat_field("Who gives up their seat?", sheet.names(), radios=True)
        if free:
            options = [("", "Someone new"), *free]
            self.fields["known"] = forms.ChoiceField(label="Who takes it?", choices=options, required=False)
        self.fields["name"] = name_field("If someone new, their name" if free else "Who takes it?")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        if data.get("known"):
            self.player = next(player for player in self.known if str(player.pk) == data["known"])
        elif not data["name"]:
            self.add_error("name", "Say who takes the seat.")
        else:
            namesakes = [player for player in self.known if name_key(player.name) == name_key(data["name"])]
            if len(namesakes) > 1 or (namesakes and namesakes[0].pk in self.seated):
                self.add_error(
                    "name", "Someone has that name already. Pick them from the list, or add an initial."
                )
            else:
                self.player = namesakes[0] if namesakes else Player(name=data["name"])
        return data


class SubstituteForm(NewcomerForm):
    def __init__(self, *args: Any, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(*args, sheet=sheet, **kwargs)
        options = [
            ("substitute", "A substitute, from the next hand"),
            ("wrong", "They played the whole game"),
        ]
        self.fields["why"] = forms.ChoiceField(
            label="Since when?",
            choices=options,
            widget=forms.RadioSelect,
            initial=options[sheet.game.finished][0],
        )
