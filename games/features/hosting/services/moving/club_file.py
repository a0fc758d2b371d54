"""Opening a club's download, which may have been made by anyone."""

import json
from collections.abc import Iterator
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from games.features.common.services.base import Refused
from games.features.hosting.services.backups.archive import DAMAGE, Backup
from games.features.hosting.services.backups.codes import CODES
from games.features.hosting.services.moving.tables import LEFT_BEHIND
from games.rules import limits

#: No row, and no file besides the tables, is anywhere near this long.
_LONGEST_BYTES = 2_000_000
_NOT_A_CLUB = (
    "This is not a club's file, or only part of it arrived. "
    "Press Download everything in the club's Settings, and send that zip file as it is."
)


def damaged(fault: str) -> Refused:
    return Refused(
        f"This file is damaged, or has been edited: {fault}. Download it again from the club's site."
    )


class ClubFile(Backup):
    """Opening it reads only its list of tables. Its rows are counted as they are read."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            _check_packing(file)
        except DAMAGE as damage:
            raise Refused(_NOT_A_CLUB) from damage
        super().__init__(file)

    def _check(self) -> None:
        self.unread = self.manifest.tables.keys()
        super()._check()
        for table in self.manifest.tables.values():
            if type(table["rows"]) is not int or table["rows"] < 0:
                raise ValueError("A table has no number of rows")
        # Only a whole site's backup says which ids its tables had reached.
        if self.manifest.last_ids or self.row_counts["games_club"] != 1:
            raise Refused(
                "This is a backup of a whole site, and not one club's file. "
                "Press Download everything in the club's Settings, and send that file."
            )

    def _newer(self, version: object) -> Refused:
        return Refused(
            "This file is from a newer version of Euchre League than this site has. "
            "Ask whoever runs this site to upgrade it."
        )

    @property
    def row_counts(self) -> dict[str, int]:
        return {name: table["rows"] for name, table in self.manifest.tables.items()}

    @property
    def wanted_bytes(self) -> int:
        """The unpacked size of the tables that will be read."""
        return sum(self.size_of(table) for table in self.manifest.tables if self.is_wanted(table))

    def size_of(self, table: str) -> int:
        try:
            return self._archive.getinfo(f"{self._folder}tables/{table}.jsonl").file_size
        except KeyError:
            # Reading the table will refuse the file.
            return 0

    def is_wanted(self, table: str) -> bool:
        """Accounts are read only so that the log's keys lead somewhere."""
        return table == "auth_user" or (table.startswith("games_") and table not in LEFT_BEHIND)

    def rows(self, table: str) -> Iterator[list[Any]]:
        left = self.row_counts[table]
        with self.open_table(table) as member:
            while line := member.readline(_LONGEST_BYTES):
                left -= 1
                row = json.loads(line)
                if left < 0 or not isinstance(row, list):
                    raise ValueError("It has a row that it doesn't list")
                yield row
        if left:
            raise ValueError("It has lost rows")

    def sealed_codes(self) -> bytes:
        try:
            return self.read(CODES)
        except DAMAGE:
            return b""


def _check_packing(file: IO[bytes]) -> None:
    """`zipfile` never gives more than a member's stated size."""
    with ZipFile(file) as archive:
        members = archive.infolist()
    if sum(member.file_size for member in members) > limits.UNPACKED_BYTES:
        raise Refused(
            f"This file unpacks to more than {limits.UNPACKED_BYTES // 10**6} MB, which is the limit."
        )
    if not any(member.filename.endswith("backup.json") for member in members):
        raise ValueError("It has no list of tables")
    for member in members:
        # The other methods unpack a whole block at once, however large it turns out to be.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise ValueError("It is packed in an unusual way")
        if member.file_size > _LONGEST_BYTES and not member.filename.endswith(".jsonl"):
            raise ValueError("It holds something large that is no table")
