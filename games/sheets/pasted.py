"""Names pasted as a list."""

import re

_INVISIBLE = re.compile("[\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_BULLET = re.compile(r"^\s*(?:\(?\d{1,4}(?:[.):]\s*|\s+-?\s*)|[-*–—]+\s+|[•·▪◦☐✓]\s*)(?=\D)")
_CONTACT = re.compile(r"[<(]?[\w.+-]{1,64}@[\w-]+\.[\w.-]+[>)]?|\+?\(?\d[\d ().-]{5,20}\d")
_HEADING = re.compile(r"((first|last|full|player)[ _]?)?names?|surname|players?|members?|roster|.*:", re.I)
_BETWEEN = re.compile(r"\s*(?:;|\s&\s|,?\sand\s)\s*")
#: A comma between two names. It doesn't match the one in "O'Neil, Jr.".
_COMMA = re.compile(r",(?!\s*(?:Jr|Sr|Jnr|Snr|II|III|IV)\b)", re.I)


def filled_lines(text: str) -> list[str]:
    return [line.strip() for line in _INVISIBLE.sub("", text).splitlines() if line.strip()]


def split_names(text: str) -> list[str]:
    """The names in a list copied from a message, an email's address line or a spreadsheet."""
    lines = [_BULLET.sub("", line) for line in filled_lines(text)]
    if len(lines) > 1 and _HEADING.fullmatch(lines[0].split("\t")[0].strip()):
        lines = lines[1:]
    names = []
    for line in lines:
        cells = [cell.strip(" ,;") for cell in _CONTACT.sub("", line).split("\t")]
        cells = [cell for cell in cells if any(letter.isalpha() for letter in cell)] or cells[:1]
        if len(lines) > 1 and len(cells) > 1 and " " not in cells[0]:
            cells = [" ".join(cells[:2])]
        # In a list of several lines, a line with one comma is one name, such as "Lee, Ann".
        commas_part_names = len(lines) == 1 or len(_COMMA.findall(line)) > 1
        for part in (part for cell in cells for part in _BETWEEN.split(cell)):
            names += _COMMA.split(part) if commas_part_names else [part]
    tidy = (" ".join(name.split()) for name in names)
    return [name.removeprefix('"').removesuffix('"') if name[0] == '"' else name for name in tidy if name]
