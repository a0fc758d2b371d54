"""The file: a zip of `backup.json` and a file per table, with a JSON list per row. Each has a CRC-32."""

import base64
import datetime
import decimal
import json
import uuid
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from django.conf import settings
from django.utils import timezone
from django.utils.duration import duration_iso_string

from games.features.common.services.base import Refused
from games.features.hosting.services.backups.schema import Schema, TableModel, columns
from games.rules.english import counted

FORMAT = 1
MANIFEST = "backup.json"
#: These tables are written empty. A restored job would run again, and a file would outlive what it shows.
_PASSING = {"games_arrival", "games_job", "games_jobpiece", "django_tasks_database_dbtaskresult"}
#: The exceptions that `zipfile` and `json` raise for a damaged file.
DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
    *(LookupError, TypeError, ValueError, AttributeError),
)

Rows = Iterable[Sequence[Any]]


@dataclass(frozen=True)
class Manifest:
    format: int
    version: str
    made: str
    migrations: list[str]
    #: For each table, its "columns" and its number of "rows".
    tables: dict[str, dict[str, Any]]
    last_ids: dict[str, int]

    def __str__(self) -> str:
        counts = {noun: self.tables[f"games_{noun}"]["rows"] for noun in ("club", "player", "game", "hand")}
        return ", ".join(counted(count, noun) for noun, count in counts.items())


def write(
    file: IO[bytes],
    schema: Schema,
    rows_of: Callable[[TableModel], Rows],
    *,
    last_ids: dict[str, int],
    other_files: Callable[[], dict[str, str]] = dict,
) -> Manifest:
    """`other_files` gives names and texts to add. It is called once every row has been read."""
    encode = json.JSONEncoder(default=_plain, separators=(",", ":")).encode
    tables = {}
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, table in schema.tables.items():
            count = 0
            with archive.open(_member(name), "w", force_zip64=True) as member:
                for row in () if name in _PASSING else rows_of(table):
                    member.write(f"{encode(row)}\n".encode())
                    count += 1
            tables[name] = {"columns": list(columns(table)), "rows": count}
        made = timezone.now().isoformat()
        manifest = Manifest(FORMAT, settings.VERSION, made, schema.migrations, tables, last_ids)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))
        for name, text in other_files().items():
            archive.writestr(name, text)
    return manifest


def _plain(value: object) -> str:
    """A value as its field's `to_python` reads it. Django's own encoder would drop microseconds."""
    match value:
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return duration_iso_string(value)
        case uuid.UUID() | decimal.Decimal():
            return str(value)
        case bytes() | memoryview():
            return base64.b64encode(value).decode()
    raise TypeError(f"A backup can't hold a {type(value).__name__}")


def _member(table: str) -> str:
    return f"tables/{table}.jsonl"


def fingerprint(file: IO[bytes]) -> list[tuple[str, int, int]]:
    """Equal for two backups of the same data, whenever they were made. Empty if the file is not a zip."""
    try:
        with ZipFile(file) as archive:
            return [
                (one.filename, one.file_size, one.CRC)
                for one in archive.infolist()
                if one.filename != MANIFEST
            ]
    except DAMAGE:
        return []


class Backup:
    """A backup that has been read through, and found whole and of a version that we understand."""

    #: The tables whose rows nobody will ask for, so that they need no reading.
    unread: Collection[str] = ()

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._archive = ZipFile(file)
            self._folder = _folder_in(self._archive)
            described = json.loads(self.read(MANIFEST))
            self.schema = Schema(list(described["migrations"]))
            newer = described["format"] > FORMAT or _parts(described["version"]) > _parts(settings.VERSION)
            if newer or self.schema.is_newer:
                raise self._newer(described["version"])
            self.manifest = Manifest(**described)
            self._check()
        except DAMAGE as damage:
            raise Refused("This file is damaged, or is not a backup, so nothing was changed.") from damage

    def _newer(self, version: object) -> Refused:
        return Refused(f"This backup is from a newer version ({version}): upgrade to restore it.")

    def _check(self) -> None:
        if not self.schema.is_whole:
            raise ValueError("It skips a migration")
        expected = {name: set(columns(table)) for name, table in self.schema.tables.items()}
        found = {name: set(table["columns"]) for name, table in self.manifest.tables.items()}
        if found != expected or "games_hand" not in found:
            raise ValueError("Its tables are not those that its migrations make")
        for name, table in self.manifest.tables.items():
            if name not in self.unread and sum(1 for _ in self.rows(name)) != table["rows"]:
                raise ValueError(f"{name} has lost or gained rows")

    def rows(self, table: str) -> Iterator[list[Any]]:
        with self.open_table(table) as member:
            yield from map(json.loads, member)

    def open_table(self, table: str) -> IO[bytes]:
        return self._archive.open(self._folder + _member(table))

    def read(self, name: str) -> bytes:
        return self._archive.read(self._folder + name)


def _folder_in(archive: ZipFile) -> str:
    """Safari unpacks a download, and packing it again puts everything inside a folder."""
    for name in archive.namelist():
        if name.rpartition("/")[2] == MANIFEST:
            return name.removesuffix(MANIFEST)
    return ""


def _parts(version: object) -> list[int]:
    return [int(part) for part in str(version).split(".") if part.isdecimal()]
