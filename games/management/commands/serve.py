import io
import sys
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError, CommandParser

from games.features.common.services.links import one_time_link
from games.features.hosting.server import assets
from games.features.hosting.server.chores import Chores
from games.features.hosting.server.running import Server, free_port
from games.features.hosting.server.welcome import welcome
from games.features.hosting.services.upgrades import make_ready
from games.management.base import SiteCommand
from games.models import Link


class Command(SiteCommand):
    help = "Run the site, for this computer and phones on the same wifi."
    #: `handle` checks the port before it readies the data, so it never migrates under a running server.
    uses_data = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="0.0.0.0", help="the address to listen on (default: all)")
        parser.add_argument("--port", type=int, default=8000, help="default: 8000; 0 picks a free one")

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        if not 0 <= port <= 65535:
            raise CommandError("A port is a number from 0 to 65535.")
        free_port(host, port)
        make_ready()
        static_folder = assets.collect()
        host, port = free_port(host, port)
        token = (
            "" if User.objects.exists() else one_time_link(Link.Scope.SETUP, lasts=timedelta(days=7)).token
        )
        chores = Chores(port)

        def when_up() -> None:
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(errors="replace")
            self.stdout.write(welcome(host, port, setup_token=token, colour=self.stdout.isatty()))
            self.stdout.flush()
            chores.start()

        try:
            Server(host, port, when_up=when_up).run(static_folder)
        finally:
            chores.stop()
