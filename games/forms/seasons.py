"""A season's forms."""

from django import forms

from games.rules import limits

RANKED_BY = {"points": "Total points", "wins": "Games won"}


class SeasonForm(forms.Form):
    name = forms.CharField(max_length=limits.NAME_LENGTH, help_text="Such as “Winter league”.")
    scheme = forms.ChoiceField(label="Ranked by", choices=RANKED_BY.items(), initial="points")
