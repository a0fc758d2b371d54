"""Backing up the whole site, on request and into the data folder."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone
from filelock import FileLock

from games.features.common.queries.snapshot import snapshot
from games.features.hosting.services.backups import archive
from games.features.hosting.services.backups.schema import Schema, TableModel, columns, last_ids
from games.features.hosting.services.folder import whole_file

KEEP_LATEST = 12
KEEP_DAYS = 30
_STAMP = "%Y-%m-%d-%H%M%SZ"
_ROLLING = re.compile(r"auto-(\d{4}-\d\d-\d\d-\d{6}Z)\.zip")


def back_up(path: Path) -> archive.Manifest:
    with whole_file(path) as file, snapshot():
        schema = Schema.of_database()
        return archive.write(file, schema, _all_rows, last_ids=last_ids(schema.tables.values()))


def _all_rows(table: TableModel) -> archive.Rows:
    return table._base_manager.order_by("pk").values_list(*columns(table)).iterator()


def keep_backup(reason: str) -> Path:
    """A backup in the data folder, such as "before-upgrade", that is never pruned."""
    path = _folder() / f"{reason}-{timezone.now():{_STAMP}}.zip"
    while path.exists():
        path = path.with_stem(f"{path.stem}+")
    back_up(path)
    return path


def back_up_if_due(*, every: timedelta) -> None:
    """Add to the rolling set if that is due and the data has changed, then thin the older ones out."""
    folder = _folder()
    with FileLock(settings.DATA_DIR / "backups.lock"):
        for abandoned in folder.glob(".auto-*.part"):
            abandoned.unlink()
        now, kept = timezone.now(), _rolling(folder)
        latest = max((when for when in kept if when <= now), default=None)
        if (latest and now - latest < every) or not Schema.of_database().holds_data():
            return
        path = folder / f"auto-{now:{_STAMP}}.zip"
        back_up(path)
        if latest and _fingerprint(kept[latest]) == _fingerprint(path):
            path.unlink()
        _prune(_rolling(folder))


def _folder() -> Path:
    folder: Path = settings.DATA_DIR / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def _rolling(folder: Path) -> dict[datetime, Path]:
    named = ((_ROLLING.fullmatch(path.name), path) for path in folder.iterdir())
    return {datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC): path for name, path in named if name}


def _fingerprint(path: Path) -> object:
    with path.open("rb") as file:
        return archive.fingerprint(file)


def _prune(backups: dict[datetime, Path]) -> None:
    """Delete old backups. Only days with a backup are counted, so a weekly club keeps thirty nights."""
    times = sorted(backups)
    last_of_day = list({timezone.localdate(when): when for when in times}.values())
    for when in set(times) - {*times[-KEEP_LATEST:], *last_of_day[-KEEP_DAYS:]}:
        backups[when].unlink()
