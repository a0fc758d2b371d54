"""Setting up a tournament, and drawing its knockout."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django import forms

from games import seating
from games.features.clubs.forms.clubs import NightForm
from games.models import Entrant, Stage, StageOptions
from games.rules import limits

Format = Stage.Format
DEFAULTS = StageOptions(expected=16, rounds=8)
FORMAT_CHOICES = [
    (Format.ROTATING, "Rotating partners"),
    (Format.MOVE_UP, "Winners move up"),
    (Format.ROUND_ROBIN, "Teams: round robin"),
    (Format.SWISS, "Teams: Swiss"),
    (Format.KNOCKOUT, "Teams: knockout"),
]


def _either(label: str, no: str, yes: str) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label,
        choices=[(False, no), (True, yes)],
        coerce="True".__eq__,
        empty_value=None,
        required=False,
    )


def _best_of() -> forms.TypedChoiceField:
    choices = [(1, "One game"), (3, "Best of three")]
    return forms.TypedChoiceField(
        label="Each match is", choices=choices, coerce=int, empty_value=None, required=False
    )


def _double() -> forms.TypedChoiceField:
    return _either("A team is out after", "One loss (single elimination)", "Two losses (double elimination)")


class FormatForm(forms.Form):
    """Has every format's fields. The page shows those of the one chosen, and `options` keeps only them."""

    format = forms.ChoiceField(
        label="Format", choices=FORMAT_CHOICES, widget=forms.RadioSelect({"class": "chips"})
    )
    expected = forms.IntegerField(min_value=2, max_value=limits.PLAYERS_PER_EVENT, required=False)
    rounds = forms.IntegerField(label="Rounds", min_value=1, max_value=limits.ROUNDS, required=False)
    pools = forms.IntegerField(
        label="Pools", min_value=1, max_value=limits.PLAYERS_PER_EVENT // 4, required=False
    )
    minutes = forms.IntegerField(
        label="Minutes a round", min_value=1, max_value=limits.ROUND_MINUTES, required=False
    )
    losers_move_down = _either("Losers", "Stay at their table", "Move down a table")
    winners_leave_head = _either("Who leaves the head table", "The losers", "The winners")
    double = _double()
    best_of = _best_of()
    seeded = _either("The draw", "By lot", "Seeded in order of check-in")
    playoff = forms.TypedChoiceField(
        label="Finish with a knockout",
        choices=[
            (0, "No"),
            *((size, f"Yes, for {size} teams ({2 * size} players)") for size in (2, 4, 8, 16)),
        ],
        coerce=int,
        empty_value=None,
        required=False,
    )

    _OWN: dict[str, tuple[str, ...]] = {
        Format.ROTATING: ("rounds", "playoff"),
        Format.MOVE_UP: ("rounds", "playoff", "losers_move_down", "winners_leave_head"),
        Format.ROUND_ROBIN: ("pools", "playoff"),
        Format.SWISS: ("rounds", "playoff"),
        Format.KNOCKOUT: ("double", "best_of", "seeded"),
    }

    def __init__(self, *args: Any, stage: Stage | None = None, **kwargs: Any) -> None:
        options = asdict(stage.settings if stage else DEFAULTS)
        options["rounds"] = options["rounds"] or DEFAULTS.rounds
        super().__init__(*args, **kwargs)
        self.initial = {"format": stage.format if stage else Format.ROTATING, **options}
        self.fields["minutes"].widget.attrs["placeholder"] = "No clock"

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        own = self._OWN.get(data.get("format", ""), ())
        for name in {name for names in self._OWN.values() for name in names} - set(own):
            self.errors.pop(name, None)
        if "rounds" in own and "rounds" not in self.errors and not data["rounds"]:
            self.add_error("rounds", "Say how many rounds.")
        most = limits.TEAMS_PER_EVENT
        if own and Stage(format=data["format"]).has_teams and (data.get("expected") or 0) > most:
            self.add_error("expected", f"A tournament can have {most} teams.")
        return data

    @property
    def options(self) -> StageOptions:
        data = self.cleaned_data
        names = ("expected", "minutes", *self._OWN[data["format"]])
        return StageOptions(**{name: data[name] for name in names if data[name] is not None})


class TournamentForm(NightForm):
    name = forms.CharField(label="Name", max_length=limits.NAME_LENGTH, initial="Tournament")
    confirm_results = forms.BooleanField(label="The other side confirms each result", required=False)


class KnockoutForm(forms.Form):
    """Who goes through. A tie across the cut adds a field for the organiser's choice."""

    teams = forms.IntegerField()
    in_order = _either("Players pair off", "Best with last, for even teams", "First with second, and so on")
    double = _double()
    best_of = _best_of()

    def __init__(
        self, *args: Any, ranked: Sequence[tuple[int, Entrant]], pairs: bool, wanted: int, **kwargs: Any
    ) -> None:
        """With `pairs`, those ranked are players, and two make a team."""
        super().__init__(*args, **kwargs)
        self.ranked, self.each = ranked, 2 if pairs else 1
        most = len(ranked) // self.each
        self.fields["teams"] = forms.IntegerField(label="Teams in the knockout", min_value=2, max_value=most)
        self.initial.setdefault("teams", min(wanted or 4, most))
        if not pairs:
            del self.fields["in_order"]
        try:
            teams = self.fields["teams"].clean(self["teams"].value())
        except forms.ValidationError:
            self.cut = seating.Cut(())
            return
        self.cut = seating.cut([(rank, entrant.pk) for rank, entrant in ranked], teams * self.each)
        if self.cut.tied:
            self.fields["chosen"] = forms.TypedMultipleChoiceField(
                label=f"These are level at the cut. Choose {self.cut.places} to go through",
                help_text="Cutting the cards is the usual way.",
                choices=[(entrant.pk, str(entrant)) for _, entrant in ranked if entrant.pk in self.cut.tied],
                coerce=int,
                widget=forms.CheckboxSelectMultiple({"class": "chips"}),
                required=False,
            )

    def clean_chosen(self) -> set[int]:
        chosen = set(self.cleaned_data["chosen"])
        if len(chosen) != self.cut.places:
            raise forms.ValidationError(f"Tick exactly {self.cut.places}.")
        return chosen

    @property
    def certain(self) -> list[tuple[int, Entrant]]:
        return [row for row in self.ranked if row[1].pk in self.cut.through]

    @property
    def seeds(self) -> list[Entrant]:
        through = {*self.cut.through, *self.cleaned_data.get("chosen", ())}
        return [entrant for _, entrant in self.ranked if entrant.pk in through]
