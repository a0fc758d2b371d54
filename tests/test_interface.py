"""A program written against a release's Python interface keeps working."""

import json
from pathlib import Path

import pytest

from tests.kept.interface import interface

RELEASES = sorted(Path(__file__).parent.glob("kept/*/interface.json"))


def takes_the_same_calls(released, current):
    """Whether `current` has the released parameters in their places, and adds only optional ones."""
    if released is None or current is None:
        return released == current
    old, new = ([name for name in text.split(", ") if name] for text in (released, current))
    by_position = old[: old.index("*")] if "*" in old else old
    return (
        [name.rstrip("=") for name in new[: len(by_position)]] == [name.rstrip("=") for name in by_position]
        and all(name in new or f"{name}=" in new for name in old if name != "*")
        and all(name in old or name.endswith("=") or name.startswith("*") for name in new)
    )


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.parent.name)
def test_every_released_name_is_there_and_takes_the_same_calls(release):
    released, current = json.loads(release.read_text()), interface()
    assert "games.rules.replay" in released
    assert sorted(released.keys() - current.keys()) == []
    changed = [name for name in released if not takes_the_same_calls(released[name], current[name])]
    assert {name: (released[name], current[name]) for name in changed} == {}


@pytest.mark.parametrize(
    ("current", "is_kept"),
    [
        ("a, b=, *, c=", True),
        ("a=, b=, d=, *, e=, c=", True),
        ("b=, a=, *, c=", False),
        ("a, b, *, c=", False),
        ("a, *, b=, c=", False),
        ("a, b=, *, d=", False),
        ("a, b=, *, c=, d", False),
        (None, False),
    ],
)
def test_what_counts_as_a_break(current, is_kept):
    assert takes_the_same_calls("a, b=, *, c=", current) is is_kept
