"""A CSV or xlsx file as numbered rows of text, under the header that was found in it."""

import csv
import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from games.rules import limits
from games.rules.english import listed
from games.sheets.headers import FileLayout, Header, recognise
from games.sheets.records import BadFile, Problem
from games.sheets.writing import unguard

_ROWS_ABOVE_HEADER = 30
_LAST_XLSX_ROW = 1_048_576
_SAVE_AS = "In your spreadsheet, choose Save As, then “CSV UTF-8” or “Excel Workbook (.xlsx)”."


class NumberedCells(NamedTuple):
    #: Where the row starts in the file, counted from 1.
    number: int
    cells: list[str]


class Grid(NamedTuple):
    header: Header
    rows: list[NumberedCells]
    warnings: list[Problem]
    is_csv: bool = False


def check_size(size: int) -> None:
    if size > limits.UPLOAD_BYTES:
        raise BadFile(
            f"The file is too large: the limit is {limits.UPLOAD_BYTES // 10**6} MB. Split it, by season say."
        )


def read_grid(content: bytes) -> Grid:
    check_size(len(content))
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise BadFile(f"This is an old .xls workbook, or one with a password. {_SAVE_AS}")
    return _read_xlsx(content) if content.startswith(b"PK\x03\x04") else _read_csv(content)


def _too_many_rows() -> BadFile:
    return BadFile(f"The file has too many rows: the limit is {limits.ROWS_PER_FILE:,}. Split it.")


def _find_header(lines: Iterator[NumberedCells], tried: list[NumberedCells]) -> Header | None:
    for line in islice(lines, _ROWS_ABOVE_HEADER):
        tried.append(line)
        if header := recognise(line.cells[: limits.COLUMNS_PER_FILE]):
            header.line = line.number
            return header
    return None


def _no_header(tried: list[NumberedCells]) -> BadFile:
    if not tried:
        return BadFile("The file is empty.")
    number, cells = max(
        tried, key=lambda line: sum(any(map(str.isalpha, cell[:20])) for cell in line.cells[:12])
    )
    found = listed(f"“{' '.join(cell[:30].split())}”" for cell in [cell for cell in cells if cell][:12])
    message = (
        f"No header row was recognised: the columns here are {found}. A file with a row per game needs "
        "“Side 1 player 1”, “Side 1 player 2”, “Side 1 score” and the same for side 2; one with a row per "
        "player needs “Name”, “Partner”, “Opponent 1”, “Opponent 2”, “Round” and “Total”; one of each "
        "night's totals needs “Name” and a column titled with each night's date."
    )
    return BadFile(Problem(message, (number,)))


def _read_csv(content: bytes) -> Grid:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise BadFile(f"The file is not UTF-8 text. {_SAVE_AS}") from None
    if "\0" in text:
        raise BadFile(f"The file is not UTF-8 text: it holds NUL bytes. {_SAVE_AS}")
    if max(text.count("\n"), text.count("\r")) > limits.ROWS_PER_FILE + 1:
        raise _too_many_rows()
    tried: list[NumberedCells] = []
    broken = None
    for separator in ",;\t":
        lines = _csv_lines(text, separator)
        try:
            header = _find_header(lines, tried)
        except BadFile as error:
            broken = error
            continue
        if header:
            return Grid(header, list(lines), [], is_csv=True)
    raise broken if broken and not tried else _no_header(tried)


def _csv_lines(text: str, separator: str) -> Iterator[NumberedCells]:
    source = io.StringIO(text, newline="")
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            if any(cells := [unguard(cell).strip() if cell else "" for cell in row]):
                yield NumberedCells(number, cells)
            number = reader.line_num + 1
    except csv.Error:
        message = 'A quotation mark (") is out of place or never closed, or a cell is far too long.'
        raise BadFile(Problem(message, (number,))) from None


def _read_xlsx(content: bytes) -> Grid:
    # Importing openpyxl takes longer than starting the rest of the site, and few requests need it.
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > limits.UNPACKED_BYTES:
                most = limits.UNPACKED_BYTES // 10**6
                raise BadFile(f"The workbook is too large: the limit is {most} MB once unpacked. Split it.")
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            return _best_sheet(book.worksheets[: limits.SHEETS_PER_FILE])
    except BadFile:
        raise
    except Exception as error:
        # Damage comes out of the zip, XML and workbook readers as a dozen unrelated kinds of error.
        raise BadFile(f"The file is damaged, or is not an xlsx workbook. {_SAVE_AS}") from error


def _best_sheet(sheets: list[Any]) -> Grid:
    tried: list[NumberedCells] = []
    found = []
    for sheet in sheets:
        lines = _sheet_lines(sheet)
        if header := _find_header(lines, tried):
            found.append((sheet.title, header, lines))
    if not found:
        raise _no_header(tried)
    # An exported workbook has each game on two sheets, and the sheet of hands has more detail.
    title, header, lines = min(
        found, key=lambda one: {FileLayout.HANDS: 0, FileLayout.TOTALS: 2}.get(one[1].layout, 1)
    )
    rows = list(islice(lines, limits.ROWS_PER_FILE + 1))
    if len(rows) > limits.ROWS_PER_FILE:
        raise _too_many_rows()
    others = [f"“{name}”" for name, *_ in found if name != title and header.layout != FileLayout.HANDS]
    if not others:
        return Grid(header, rows, [])
    note = f"Only the sheet “{title}” was read. To import {listed(others)}, save each as a file of its own."
    return Grid(header, rows, [Problem(note)])


def _sheet_lines(sheet: Any) -> Iterator[NumberedCells]:
    # The size that a sheet states for itself is often wrong.
    sheet.reset_dimensions()
    for number, row in enumerate(islice(sheet.iter_rows(values_only=True), _LAST_XLSX_ROW), 1):
        if any(cells := ["" if cell is None else _text(cell) for cell in row[: limits.COLUMNS_PER_FILE]]):
            yield NumberedCells(number, cells)


def _text(cell: object) -> str:
    if isinstance(cell, datetime.datetime):
        return cell.date().isoformat()
    return str(cell).strip().removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
