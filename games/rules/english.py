"""Writing counts, lists, scores and places in English."""

from collections.abc import Iterable, Sequence

_ORDINALS = {1: "st", 2: "nd", 3: "rd"}

#: What a side wins to settle a tie, for each value of `Rules.tie_breaker`.
TIE_BREAKERS: dict[str | None, str] = {"hand": "the deciding hand", "cut": "the cut"}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(things: Iterable[object], last: str = "and") -> str:
    *most, final = map(str, things)
    return f"{', '.join(most)} {last} {final}" if most else final


def full_stop(sentence: str) -> str:
    """A sentence that ends with a name, such as "Ann Q.", may have its period already."""
    return sentence.removesuffix(".") + "."


def ordinal(place: int) -> str:
    return f"{place}{'th' if place % 100 in (11, 12, 13) else _ORDINALS.get(place % 10, 'th')}"


def rank_number(rank: int, tied: bool) -> str:
    """A rank as "2", or as "T2" when it is shared."""
    return f"T{rank}" if tied else str(rank)


def place_text(rank: int, tied: bool) -> str:
    """A place as "2nd", or as "T-2nd" when it is shared."""
    return f"T-{ordinal(rank)}" if tied else ordinal(rank)


def signed(number: int) -> str:
    """A number with a true minus sign, which is easier to see than a hyphen."""
    return str(number).replace("-", "−")


def score_text(scores: Sequence[int], dash: str = "–") -> str:
    """A score, joined by a dash. That is hard to read beside a minus sign, so there "to" joins it."""
    return (" to " if min(scores, default=0) < 0 else dash).join(map(signed, scores))


def those_that_apply(*lines: tuple[object, str]) -> list[str]:
    return [line for applies, line in lines if applies]
