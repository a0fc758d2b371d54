"""Fields that several forms use."""

import datetime
import uuid
from collections.abc import Iterable
from typing import Any

from django import forms

from games.models import Player, Team
from games.rules import limits


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    #: Only the format that a date picker sends, because 03/04 could mean March or April.
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Give the date as year-month-day, such as 2026-03-04."}

    def validate(self, value: datetime.date | None) -> None:
        super().validate(value)
        if value and not limits.FIRST_YEAR <= value.year <= limits.LAST_YEAR:
            raise forms.ValidationError(
                f"Check the year: it needs all four digits, from {limits.FIRST_YEAR} to {limits.LAST_YEAR}."
            )


class KeyField(forms.UUIDField):
    """A random key that is made with the page, so that a form sent twice is recognised as a repeat."""

    def __init__(self) -> None:
        super().__init__(widget=forms.HiddenInput, initial=uuid.uuid4, required=False)

    def clean(self, value: Any) -> uuid.UUID:
        return uuid.uuid5(uuid.NAMESPACE_OID, str(value)) if value else uuid.uuid4()


def name_field(label: str, *, required: bool = False, **attrs: str) -> forms.CharField:
    """A field for a person's name, in which a phone's keyboard starts each word with a capital."""
    widget = forms.TextInput({"autocomplete": "off", "autocapitalize": "words", **attrs})
    return forms.CharField(label=label, max_length=limits.NAME_LENGTH, required=required, widget=widget)


def count_field(label: str) -> forms.IntegerField:
    """Loners or euchres from a paper card, which may not have counted them."""
    return forms.IntegerField(label=label, min_value=0, max_value=99, required=False)


def one_of(
    label: str, rows: Iterable[Player | Team], blank: str, *, required: bool = False
) -> forms.TypedChoiceField:
    """A list to choose from. Its cleaned value is the player or team that was chosen."""
    by_id = {str(row.pk): row for row in rows}
    choices = [("", blank), *((pk, str(row)) for pk, row in by_id.items())]
    return forms.TypedChoiceField(
        label=label, choices=choices, coerce=by_id.get, empty_value=None, required=required
    )
