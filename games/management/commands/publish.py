from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.features.files.services.website import write_folder
from games.features.files.views.website.pages import club_files, scorer_alone
from games.features.hosting.services.upgrades import make_ready
from games.management.base import SiteCommand
from games.management.naming import one_named
from games.models import Club


class Command(SiteCommand):
    help = "Write a club, or the scorer alone, as a plain website. It works from any static host."
    #: `handle` readies the data itself, since the scorer alone needs none.
    uses_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the files")
        parser.add_argument(
            "--club", metavar="NAME", help="the club; without one, only the scorer is written"
        )
        parser.add_argument("--initials", action="store_true", help="show first names with an initial")

    def handle(self, *, folder: Path, club: str | None, initials: bool, **options: Any) -> None:
        if club is None:
            if initials:
                raise CommandError("--initials needs --club, because the scorer alone holds no names.")
            write_folder(folder, scorer_alone())
            self.stdout.write(f"Wrote the scorer to {folder}. Add --club NAME for a club's results too.")
            return
        make_ready()
        found = one_named(Club.objects.all(), club, "club")
        write_folder(folder, club_files(found, initials=initials))
        self.stdout.write(f"Wrote {found}'s website to {folder}. Put that folder on a web host.")
        if not (found.is_public or initials):
            self.stdout.write(
                "This club is private, but anyone can read its players' names on a website. "
                "Add --initials to show first names with an initial."
            )
