from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from games.features.files.services.public_texts import count_left_out
from games.features.files.services.website import write_folder
from games.features.files.views.website.pages import club_files, scorer_alone
from games.features.hosting.services.upgrades import make_ready
from games.management.base import SiteCommand
from games.management.naming import one_named
from games.models import Club
from games.rules.english import counted


class Command(SiteCommand):
    help = "Write a club, or the scorer alone, as a plain website. It works from any static host."
    #: `handle` readies the data itself, since the scorer alone needs none.
    uses_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="FOLDER", help="where to write the files")
        parser.add_argument(
            "--club", metavar="NAME", help="the club; without one, only the scorer is written"
        )
        names = parser.add_mutually_exclusive_group()
        names.add_argument(
            "--initials", action="store_true", help="first names with an initial (the default)"
        )
        names.add_argument("--full-names", action="store_true", help="show players' full names")

    def handle(
        self, *, folder: Path, club: str | None, initials: bool, full_names: bool, **options: Any
    ) -> None:
        if club is None:
            if initials or full_names:
                flag = "--initials" if initials else "--full-names"
                raise CommandError(f"{flag} needs --club, because the scorer alone holds no names.")
            write_folder(folder, scorer_alone())
            self.stdout.write(f"Wrote the scorer to {folder}. Add --club NAME for a club's results too.")
            return
        make_ready()
        found = one_named(Club.objects.all(), club, "club")
        if found.suspended_at:
            raise CommandError(f"{found} is suspended. Restore it on the host's page first.")
        files = club_files(found, full_names=full_names)
        written = write_folder(folder, files)
        self.stdout.write(
            f"Wrote {found}'s website to {folder}: {written} of its {len(files)} files had changed. "
            "Put that folder on a web host."
        )
        if left_out := count_left_out(found, full_names=full_names):
            self.stdout.write(
                f"It leaves out {counted(left_out, 'typed text')}, such as titles, places and notes. "
                "Check those that may go out under More, Share, Publish a website."
            )
