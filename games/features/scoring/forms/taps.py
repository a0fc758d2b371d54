"""One tap on the game page, or one change that a phone made while it had no signal."""

from dataclasses import replace
from typing import Annotated, Any

from django import forms
from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from games import rules
from games.rules import SUITS, Hand, Rules, limits

#: A tap does the first of these that it has a field for. `taps.js` follows the same order.
ACTIONS = ("start", "undo", "redo", "correct", "before", "remove", "deal", "order", "names", "choice", "hand")

#: A phone whose clock is wrong can report any age.
_OLDEST_SECONDS = 366 * 24 * 3600

_Name = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=2 * limits.TEAM_NAME_LENGTH, pattern=r"^[^\x00]*$"
    ),
]
_NAMES: TypeAdapter[list[str]] = TypeAdapter(Annotated[list[_Name], Field(min_length=2, max_length=6)])
_NUMBERS: TypeAdapter[list[int]] = TypeAdapter(Annotated[list[int], Field(min_length=2, max_length=6)])
_HAND = TypeAdapter(Hand)


class JsonField(forms.CharField):
    def __init__(self, shape: TypeAdapter[Any]) -> None:
        super().__init__(max_length=2000, required=False)
        self.shape = shape

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return self.shape.validate_json(text) if text else None
        except ValidationError:
            raise forms.ValidationError("This is not what a phone sends.") from None


def _key_field() -> forms.CharField:
    return forms.CharField(max_length=64, required=False, strip=False, empty_value=None)


def _seat_field() -> forms.IntegerField:
    return forms.IntegerField(min_value=0, max_value=5, required=False)


class TapForm(forms.Form):
    """Once valid, `action` is one of `ACTIONS`.

    The page's script sends a new `key` with each tap. Without the script, the key is made from `page_key` and
    the button that was pressed.
    """

    key = forms.CharField(min_length=8, max_length=64, required=False)
    page_key = forms.CharField(min_length=8, max_length=24, required=False)
    #: Seconds since the tap was made.
    age = forms.IntegerField(min_value=0, required=False)
    #: What the phone showed: the last hand, the dealer, the seating, and a corrected hand's old points.
    follows = forms.CharField(max_length=64, required=False, strip=False)
    dealer = _seat_field()
    seating = forms.IntegerField(min_value=1, max_value=30_000, required=False)
    was = JsonField(_NUMBERS)

    #: A hand, as one of the keypad's choices or as its facts.
    choice = forms.CharField(max_length=32, required=False, empty_value=None)
    caller = _seat_field()
    trump = forms.ChoiceField(choices=[(suit, suit) for suit in (*SUITS, rules.NO_TRUMP)], required=False)
    hand = JsonField(_HAND)
    last = forms.BooleanField(required=False)

    undo = _key_field()
    redo = _key_field()
    correct = _key_field()
    before = _key_field()
    remove = _key_field()
    deal = _seat_field()
    order = JsonField(_NUMBERS)
    names = JsonField(_NAMES)
    #: The players of a game that began on the phone.
    start = JsonField(_NAMES)

    action: str

    def __init__(self, *args: Any, house: Rules, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.house, self.choices = house, rules.choices(house)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        self.action = next((name for name in ACTIONS if data[name] is not None), "")
        # In bid euchre all four bidders share one set of buttons.
        if (with_caller := f"{data['caller']}-{data['choice']}") in self.choices:
            data["choice"] = with_caller
        has_hand = data["choice"] in self.choices or (data["hand"] and not data["choice"])
        lacks_hand = self.action in ("correct", "before", "choice") and not has_hand
        if not self.action or lacks_hand or not (data["key"] or data["page_key"]):
            raise forms.ValidationError("Tap who called, and then what happened.")
        if any(data[name] and len(data[name]) != self.house.seats for name in ("start", "names", "order")):
            raise forms.ValidationError(f"This game needs {self.house.seats} players.")
        if data["hand"] and not data["hand"].reason.isprintable():
            raise forms.ValidationError("A reason must be plain text.")
        data["key"] = data["key"] or f"{data['page_key']}.{data['choice'] or self.action}"
        data["age"] = min(data["age"] or 0, _OLDEST_SECONDS)
        return data

    def entry(self) -> Hand:
        data = self.cleaned_data
        hand: Hand = self.choices[data["choice"]].hand if data["choice"] else data["hand"]
        if hand.dealer is None and hand.kind in rules.DEALT_KINDS:
            hand = replace(hand, dealer=data["dealer"])
        return replace(hand, trump=data["trump"]) if data["trump"] and hand.counts_as_played else hand

    def problem(self) -> str:
        return (
            " ".join(map(str, self.non_field_errors())) or "That tap didn't come through whole. Try it again."
        )
