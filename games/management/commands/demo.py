from typing import Any

from games.features.hosting.services.demo import load_demo
from games.management.addresses import address_of
from games.management.base import SiteCommand


class Command(SiteCommand):
    help = "Load a made-up club with a season of simulated games."

    def handle(self, *args: Any, **options: Any) -> None:
        club, is_new = load_demo()
        if is_new:
            size = (
                f"{club.players.count()} players, {club.events.count()} nights and {club.games.count()} games"
            )
            self.stdout.write(f"Added {club}: {size}, all simulated.")
        else:
            self.stdout.write(f"{club} is already here, so nothing was added.")
        self.stdout.write(address_of(club.get_absolute_url()))
