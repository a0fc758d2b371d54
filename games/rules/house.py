"""House rules: one frozen value, and the presets."""

from dataclasses import asdict, dataclass, fields
from typing import Any, NamedTuple


class UnplayableRules(ValueError):
    """House rules that no game can be played under. The message names the fields."""


class TableShape(NamedTuple):
    seats: int
    sides: int
    tricks: int


TABLES = {
    "partners": TableShape(4, 2, 5),
    "six-handed": TableShape(6, 3, 5),
    "three-dummy": TableShape(3, 3, 5),
    "three-seven": TableShape(3, 3, 7),
    "two-handed": TableShape(2, 2, 5),
}

_OPTIONS: dict[str, tuple[object, ...]] = {
    "table": tuple(TABLES),
    "weak_hand_redeal": (None, "three-low", "no-face-or-trump"),
    "canadian_loner": (None, "first-round", "always"),
    "lone_defence": (None, "all-five", "euchre"),
    "renege": ("award", "deduct"),
}
_RANGES = {"target": (1, 99), "hand_limit": (1, 99), "win_by": (1, 2), "loner_bonus": (0, 20)}
_POINTS_RANGE = (1, 20)
_NEED_PARTNERS = ("canadian_loner", "anyone_alone", "loner_bonus", "lead_left_of_loner")


@dataclass(frozen=True, kw_only=True)
class Rules:
    """Everything that tables disagree on. `docs/house-rules.md` explains each field."""

    table: str = "partners"
    target: int | None = 10
    win_by: int = 1
    hand_limit: int | None = None
    play_off_ties: bool = False
    stick_the_dealer: bool = False
    same_dealer_after_pass: bool = False
    no_trump: bool = False
    joker: bool = False
    weak_hand_redeal: str | None = None
    canadian_loner: str | None = None
    anyone_alone: bool = False
    lone_defence: str | None = "all-five"
    lone_defence_needs_loner: bool = False
    loner_euchred_points: int = 2
    sweep_points: int = 2
    loner_bonus: int = 0
    renege: str = "award"
    misdeal_loses_deal: bool = False
    lead_left_of_loner: bool = False

    made_points: int = 1
    march_points: int = 2
    loner_points: int = 4
    euchre_points: int = 2
    lone_defence_points: int = 4
    dummy_march_points: int = 3
    six_tricks_points: int = 2
    seven_tricks_points: int = 4
    level_euchre_points: int = 1
    renege_points: int = 2
    loner_renege_points: int = 4

    def __post_init__(self) -> None:
        for field in fields(self):
            _check_field(field.name, getattr(self, field.name), is_switch=field.type is bool)
        if self.win_by > 1 and self.target is None:
            raise UnplayableRules("Win by two (win_by) needs a score to play to (target).")
        if self.lone_defence_needs_loner and self.lone_defence is None:
            raise UnplayableRules(
                "Defending alone only against a loner (lone_defence_needs_loner) "
                "needs defending alone (lone_defence) to be allowed."
            )
        for name in _NEED_PARTNERS:
            if getattr(self, name) and not self.has_partners:
                raise UnplayableRules(f"The rule {name} needs partners, and a {self.table} table has none.")

    @property
    def seats(self) -> int:
        return TABLES[self.table].seats

    @property
    def sides(self) -> int:
        return TABLES[self.table].sides

    @property
    def tricks(self) -> int:
        return TABLES[self.table].tricks

    @property
    def tricks_to_make(self) -> int:
        return self.tricks // 2 + 1

    @property
    def has_partners(self) -> bool:
        return self.seats > self.sides

    def side_of(self, seat: int) -> int:
        return seat % self.sides

    def partner_of(self, seat: int) -> int | None:
        return (seat + self.sides) % self.seats if self.has_partners else None

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def _check_field(name: str, value: object, *, is_switch: bool) -> None:
    if is_switch:
        if not isinstance(value, bool):
            raise UnplayableRules(f"The rule {name} must be true or false.")
    elif name in _OPTIONS:
        if value not in _OPTIONS[name]:
            allowed = ", ".join(str(option).lower() for option in _OPTIONS[name])
            raise UnplayableRules(f"The rule {name} must be one of: {allowed}.")
    elif value is not None or name not in ("target", "hand_limit"):
        low, high = _RANGES.get(name, _POINTS_RANGE)
        if type(value) is not int or not low <= value <= high:
            raise UnplayableRules(f"The rule {name} must be a whole number from {low} to {high}.")


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "win-by-two": {"win_by": 2},
    "stick-the-dealer": {"stick_the_dealer": True},
    "canadian": {"canadian_loner": "always"},
    "british": {"joker": True},
    "progressive-8": {"target": None, "hand_limit": 8, "stick_the_dealer": True},
    "progressive-12": {"target": None, "hand_limit": 12, "stick_the_dealer": True},
    **{table: {"table": table} for table in TABLES if table != "partners"},
}

_FIELDS = frozenset(field.name for field in fields(Rules))


def preset(name: str = "standard", /, **changes: Any) -> Rules:
    """The named preset, with any fields changed."""
    if name not in PRESETS:
        raise UnplayableRules(f"There is no preset called “{name}”. Choose from: {', '.join(PRESETS)}.")
    if unknown := sorted(changes.keys() - _FIELDS):
        raise UnplayableRules(f"There is no house rule called “{unknown[0]}”.")
    return Rules(**{**PRESETS[name], **changes})
