from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from games.features.hosting.services.backups.archive import Backup
from games.features.hosting.services.backups.restore import restore
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Load a backup, into SQLite or PostgreSQL."
    #: Nothing is made or migrated until the file has been checked.
    uses_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="replace all the data that the site has, after backing it up",
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        with file.open("rb") as opened:
            backup = Backup(opened)
            kept = restore(backup, replace=replace)
        self.stdout.write(f"Restored {backup.manifest}.")
        if kept:
            self.stdout.write(f"What was there before is in {kept}.")
