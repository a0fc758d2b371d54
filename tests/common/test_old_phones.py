"""Scripts and styles keep to what iOS 15.0 has."""

import re
from pathlib import Path

import pytest

import games

STATIC = Path(games.__file__).parent / "static"
TOO_NEW = re.compile(
    r"\.(at|findLast|findLastIndex|toSorted|toReversed|toSpliced|with|showModal|showPopover|requestSubmit)\("
    r"|structuredClone|Object\.(hasOwn|groupBy)|AbortSignal\.\w+\(|randomUUID\(|\(\?<[=!]"
)


@pytest.mark.parametrize("path", sorted(STATIC.rglob("*.js")), ids=lambda path: path.name)
def test_a_script_uses_nothing_newer(path):
    assert [found[0] for found in TOO_NEW.finditer(path.read_text())] == []


def test_a_mark_with_text_for_screen_readers_has_a_plain_one_before_it():
    styles = "".join(path.read_text() for path in STATIC.rglob("*.css"))
    marks = re.findall(r'(?:content: ("[^"]*"); )?content: ("[^"]*") / ', styles)
    assert marks
    assert [mark for plain, mark in marks if plain != mark] == []


def test_the_keypad_needs_no_newer_selector():
    assert ":has(" not in (STATIC / "game.css").read_text()
