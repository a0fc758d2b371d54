"""Clubs' and events' own details."""

import datetime
import uuid
from typing import Any

from django import forms
from django.db.models import Q
from django.utils import timezone

from games.models import Club, Season
from games.rules import limits
from games.services.casual import NIGHT_NAME


class DayField(forms.DateField):
    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    #: What a date picker sends. Day and month in any other order could be read either way round.
    input_formats = ["%Y-%m-%d"]
    default_error_messages = {"invalid": "Give the date as year-month-day, such as 2026-03-04."}

    def validate(self, value: datetime.date | None) -> None:
        super().validate(value)
        if value and not limits.FIRST_YEAR <= value.year <= limits.LAST_YEAR:
            raise forms.ValidationError(
                f"Check the year: it needs all four digits, from {limits.FIRST_YEAR} to {limits.LAST_YEAR}."
            )


class KeyField(forms.UUIDField):
    """Made with the page, so that a form sent twice is known for a repeat."""

    def __init__(self) -> None:
        super().__init__(widget=forms.HiddenInput, initial=uuid.uuid4, required=False)

    def clean(self, value: Any) -> uuid.UUID:
        return uuid.uuid5(uuid.NAMESPACE_OID, str(value)) if value else uuid.uuid4()


class ClubForm(forms.Form):
    name = forms.CharField(label="Club name", max_length=limits.NAME_LENGTH)


class SeasonChoice(forms.Form):
    """Offers the club's open seasons, the newest first chosen. With none, there is no such field."""

    def offer_seasons(self, club: Club, also: int | None = None) -> None:
        seasons = club.seasons.filter(Q(closed_at=None) | Q(pk=also or 0)).order_by("-pk")
        if newest := seasons.first():
            self.fields["season"] = forms.ModelChoiceField(
                seasons, label="Season", required=False, empty_label="Not part of a season"
            )
            self.initial.setdefault("season", newest.pk)

    @property
    def chosen_season(self) -> Season | None:
        return self.cleaned_data.get("season")


class NightForm(SeasonChoice):
    name = forms.CharField(label="Name", max_length=limits.NAME_LENGTH, initial=NIGHT_NAME)
    date = DayField(label="Date", initial=timezone.localdate)
    key = KeyField()

    def __init__(self, *args: Any, club: Club, season: int | None = None, **kwargs: Any) -> None:
        """`season` is offered even if it has closed."""
        super().__init__(*args, **kwargs)
        self.offer_seasons(club, season)


class EventForm(NightForm):
    confirm_results = forms.BooleanField(
        label="The other side confirms each result", help_text="From a different phone.", required=False
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.order_fields(["name", "date", "season"])
