"""Bringing the database up to date."""

from django.core.management import call_command

from games.features.hosting.services.backups.schema import Schema
from games.features.hosting.services.backups.site import keep
from games.features.hosting.services.folder import alone


def make_ready() -> None:
    """Make the data folder and the secret key if they are missing, and migrate, with a backup first."""
    with alone():
        schema = Schema.of_database()
        if schema.is_older:
            if schema.holds_data():
                keep("before-upgrade")
            migrate()


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
