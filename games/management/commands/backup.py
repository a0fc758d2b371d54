from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.features.hosting.services.backups.site import back_up
from games.features.hosting.services.folder import is_read_only, reading_only
from games.features.hosting.services.upgrades import make_ready
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Write everything to one file. The site can keep running."
    #: `handle` readies the data itself, unless the folder is read-only.
    uses_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="where to write it, such as euchre.zip")
        parser.add_argument("--replace", action="store_true", help="overwrite FILE if it exists")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if not file.parent.is_dir():
            raise CommandError(f"There is no folder {file.parent}.")
        if file.exists() and not file.is_file():
            raise CommandError(f"{file} is not a file: give a name such as euchre.zip.")
        if file.exists() and file.stat().st_size and not replace:
            raise CommandError(f"{file} already exists: choose another name, or add --replace.")
        if not is_read_only():
            make_ready()
        with reading_only() if is_read_only() else nullcontext():
            self.stdout.write(f"Backed up {back_up(file)} to {file}.")
