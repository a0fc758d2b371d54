from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from games.features.clubs.queries.accounts import find_user
from games.features.clubs.services.accounts import make_reset_link
from games.management.addresses import address_of
from games.management.base import SiteCommand
from games.models import Actor


class Command(SiteCommand):
    help = "Print a one-time link with which an organiser chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username", metavar="USERNAME")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        user = find_user(username)
        if user is None:
            known = ", ".join(User.objects.order_by("pk").values_list("username", flat=True)[:20])
            hint = (
                f"usernames here include {known}" if known else "`serve` prints a link that makes the first"
            )
            raise CommandError(f"No account is called “{username}”; {hint}.")
        link = make_reset_link(actor=Actor(), user=user)
        self.stdout.write(f"This link sets a new password for {user}. It works once, within 24 hours.")
        self.stdout.write(address_of(reverse("password-reset", args=[link.token])))
