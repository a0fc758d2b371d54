"""An empty SQLite database to copy, since running the migrations takes seconds."""

import hashlib
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from tests.processes.programs import ROOT, Site

_KEPT = ROOT / ".pytest_cache" / "databases"


def copy_empty_database(target):
    """The real command makes the original. It is kept between runs, until a migration changes."""
    _KEPT.mkdir(parents=True, exist_ok=True)
    original = _KEPT / f"{_fingerprint()}.sqlite3"
    with FileLock(_KEPT / "lock"):
        if not original.exists():
            with tempfile.TemporaryDirectory(dir=_KEPT) as folder:
                Site(Path(folder)).run("audit")
                Path(folder, "euchre.sqlite3").replace(original)
    shutil.copyfile(original, target)


def _fingerprint():
    digest = hashlib.sha256(f"{version('django')} {version('django-axes')}".encode())
    for path in [ROOT / "euchre_league" / "settings.py", *sorted(ROOT.glob("games/migrations/*.py"))]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:16]
