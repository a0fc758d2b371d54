"""Choosing house rules: a preset, with any changes on top."""

from typing import Any

from django import forms

from games.rules import PRESETS, Rules, UnplayableRules, preset
from games.rules.words import PRESET_NAMES, summary

AS_PRESET = ("", "No change")


def _pick(label: str, *options: tuple[Any, str], help_text: str = "") -> forms.ChoiceField:
    spelled = [(str(value), text) for value, text in options]
    return forms.ChoiceField(label=label, choices=[AS_PRESET, *spelled], required=False, help_text=help_text)


def _switch(label: str, help_text: str = "") -> forms.ChoiceField:
    return _pick(label, (True, "Yes"), (False, "No"), help_text=help_text)


def _number(label: str, most: int = 20, least: int = 1, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, min_value=least, max_value=most, required=False, help_text=help_text
    )


class RulesForm(forms.Form):
    """Render with `common/layout/rules_form.html`. Once valid, `rules` holds the chosen house rules.

    `current` is offered as the first preset, so that a club's or an event's own rules are the default.
    A field left empty keeps the preset's value.
    """

    prefix = "rules"

    preset = forms.ChoiceField(label="Game", required=False)

    target = _number("Play to", 99, 0, "0 for no target.")
    hand_limit = _number("Stop after this many hands", 99, 0, "0 for no limit.")
    win_by = _pick("Win by two", (2, "Yes"), (1, "No"))
    play_off_ties = _switch("Play off ties", "When level at the last hand or the bell, play on.")

    stick_the_dealer = _switch("Stick the dealer", "If all pass, the dealer must name trump.")
    same_dealer_after_pass = _switch("Same dealer after all pass")
    misdeal_loses_deal = _switch("A misdeal loses the deal")
    no_trump = _switch("No trump may be called")
    joker = _switch("Joker as the best bower")
    weak_hand_redeal = _pick(
        "Redeal for a weak hand",
        (None, "No"),
        ("three-low", "Three 9s and 10s"),
        ("no-face-or-trump", "No face card or trump"),
    )

    canadian_loner = _pick(
        "The dealer's partner must go alone",
        (None, "No"),
        ("first-round", "When ordering up"),
        ("always", "On any call"),
    )
    anyone_alone = _switch("The caller's partner may go alone")
    lone_defence = _pick(
        "Defending alone",
        (None, "Not allowed"),
        ("all-five", "Bonus for taking all five"),
        ("euchre", "Bonus for any euchre"),
    )
    lone_defence_needs_loner = _switch("Defend alone only against a loner")
    lead_left_of_loner = _switch("The player left of a loner leads")
    loner_bonus = _number("Extra standings points for a loner", least=0)

    made_points = _number("Making it")
    march_points = _number("All five")
    loner_points = _number("All five alone")
    euchre_points = _number("A euchre")
    loner_euchred_points = _number("Euchring a loner")
    sweep_points = _number("Defenders take every trick")
    lone_defence_points = _number("A lone defender's bonus score")
    renege = _pick("A renege", ("award", "The others get points"), ("deduct", "The offenders lose points"))
    renege_points = _number("Points for a renege")
    loner_renege_points = _number("Points for a renege in a lone hand")

    dummy_march_points = _number("With a dummy: all five")
    six_tricks_points = _number("Seven cards: six tricks")
    seven_tricks_points = _number("Seven cards: all seven")
    level_euchre_points = _number("Seven cards: each of two level defenders")

    SECTIONS = {
        "target": "How a game ends",
        "stick_the_dealer": "Dealing and bidding",
        "canadian_loner": "Going alone",
        "made_points": "Points",
        "dummy_march_points": "Points for three players",
    }

    rules: Rules

    def __init__(
        self, *args: Any, current: Rules | None = None, seats: int | None = None, **kwargs: Any
    ) -> None:
        """`seats` offers only the presets for that many players."""
        super().__init__(*args, **kwargs)
        presets = {name: preset(name) for name in PRESETS}
        self.bases = {name: rules for name, rules in presets.items() if seats in (None, rules.seats)}
        options = [(name, PRESET_NAMES[name]) for name in self.bases]
        start = next((name for name, rules in self.bases.items() if rules == current), options[0][0])
        if current and current not in presets.values() and seats in (None, current.seats):
            start, self.bases["house"] = "house", current
            options.insert(0, ("house", f"Our house rules ({summary(current).lower()})"))
        self.fields["preset"] = forms.ChoiceField(label="Game", choices=options, required=False)
        self.initial.setdefault("preset", start)
        if seats not in (None, 3):
            for name in ("dummy_march", "six_tricks", "seven_tricks", "level_euchre"):
                del self.fields[f"{name}_points"]

    def sections(self) -> list[tuple[str, list[forms.BoundField], bool]]:
        """Each heading, its fields, and whether any has something typed or wrong."""
        groups: list[tuple[str, list[forms.BoundField]]] = []
        for field in list(self)[1:]:
            if field.name in self.SECTIONS:
                groups.append((self.SECTIONS[field.name], []))
            groups[-1][1].append(field)
        return [(title, group, any(f.value() not in (None, "") for f in group)) for title, group in groups]

    def has_changes(self) -> bool:
        return any(is_open for *_, is_open in self.sections())

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if self.errors:
            return data
        base = self.bases[data["preset"] or self.initial["preset"]]
        spelled = {"True": True, "False": False, "None": None, "1": 1, "2": 2}
        changes: dict[str, Any] = {
            name: spelled.get(value, value)
            for name, value in data.items()
            if name != "preset" and value not in (None, "")
        }
        changes |= {name: None for name in ("target", "hand_limit") if changes.get(name) == 0}
        try:
            self.rules = Rules(**base.as_dict() | changes)
        except UnplayableRules as error:
            raise forms.ValidationError(str(error)) from error
        return data
