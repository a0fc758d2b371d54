"""Bringing the database up to date."""

from django.core.management import call_command

from games.features.hosting.services.backups.schema import Schema
from games.features.hosting.services.backups.site import keep_backup
from games.features.hosting.services.folder import setup_lock


def make_ready() -> None:
    """Make the data folder and the secret key if they are missing, and migrate, with a backup first."""
    with setup_lock():
        schema = Schema.of_database()
        if schema.is_older:
            if schema.holds_data():
                keep_backup("before-upgrade")
            migrate()


def migrate() -> None:
    call_command("migrate", verbosity=0, skip_checks=True)
