"""The choices on the print page."""

from typing import Any

from django import forms

from games.rules import limits


class NumbersField(forms.CharField):
    """Numbers as people list them, such as "3, 7 12"."""

    def clean(self, value: Any) -> list[int]:
        parts = super().clean(value).replace(",", " ").split()
        if not all(part.isascii() and part.isdigit() and len(part) < 5 for part in parts):
            raise forms.ValidationError("List the numbers with commas between them, such as 3, 7, 12.")
        return sorted({int(part) for part in parts})


class SignsForm(forms.Form):
    tables = forms.IntegerField(label="Tables", min_value=1, max_value=limits.TABLES)


class CardsForm(forms.Form):
    places = forms.IntegerField(
        label="How many do you expect?", min_value=2, max_value=limits.PLAYERS_PER_EVENT, required=False
    )
    numbers = NumbersField(label="Card numbers", max_length=2500, required=False)


class ReplaceForm(forms.Form):
    table = forms.IntegerField(label="Table", min_value=1, max_value=limits.TABLES)
