"""House rules as one line of text: a preset, then any changes, as in "standard target=15 joker=true"."""

import re
from dataclasses import asdict
from functools import lru_cache

from games.rules import PRESETS, Rules, UnplayableRules, preset

_WORDS = {"true": True, "false": False, "none": None}


@lru_cache(maxsize=256)
def write_rules(rules: Rules) -> str:
    def changes(name: str) -> list[str]:
        base = asdict(preset(name))
        return [f"{key}={value}".lower() for key, value in asdict(rules).items() if value != base[key]]

    alike = [
        name for name in PRESETS if (preset(name).table, preset(name).is_bid) == (rules.table, rules.is_bid)
    ]
    nearest = min(alike, key=lambda name: len(changes(name)))
    return " ".join([nearest, *changes(nearest)])


@lru_cache(maxsize=256)
def read_rules(text: str) -> Rules:
    """Raises `UnplayableRules`, with the cause."""
    name, *parts = re.split(r"[\s,;]+(?=\w+=)", text[:2000].strip().lower())
    changes = {}
    for part in parts:
        key, _, value = part.partition("=")
        changes[key] = int(value) if re.fullmatch("[0-9]{1,4}", value) else _WORDS.get(value, value)
    if len(name) > 40:
        raise UnplayableRules(f"Name a preset: {', '.join(PRESETS)}.")
    return preset("-".join(name.split()), **changes)
