"""Putting a published website's files into a folder or a zip."""

import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from games.features.common.services.base import Refused

#: The list of what was published, which is how a later publication knows its own files.
LIST = "published-files.txt"
#: Each entry of a calendar says when it was drawn up, which is no change to it.
_CALENDAR_STAMP = re.compile(rb"^DTSTAMP:.*", re.MULTILINE)
_DRAFT = ".publishing.part"
_HEADING = "Euchre League wrote these files. Publishing again replaces or removes them, and no others."


def write_folder(folder: Path, files: Mapping[str, bytes]) -> int:
    """Bring what was published here up to date, and give the number of files that had to be written.

    If anyone else's file is in the way, nothing is written.
    """
    if folder.exists() and not folder.is_dir():
        raise Refused(f"{folder} is a file: give the name of a folder.")
    ours = _written_before(folder, files)
    for name in files:
        _check_way(folder, name, ours)
    folder.mkdir(parents=True, exist_ok=True)
    for name in ours - set(files):
        _remove(folder, name)
    # Listed first, so that the files of a run that is cut short are still known to be ours.
    _write_if_changed(folder, LIST, _listing(files))
    written = 0
    for name, content in files.items():
        written += _write_if_changed(folder, name, content)
    return written


def _write_if_changed(folder: Path, name: str, content: bytes) -> bool:
    """A file is replaced whole, so a full disk leaves it as it was."""
    path, draft = folder / name, folder / _DRAFT
    if path.exists() and _says_the_same(name, path.read_bytes(), content):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return True


def _says_the_same(name: str, old: bytes, new: bytes) -> bool:
    if name.endswith(".ics"):
        return _CALENDAR_STAMP.sub(b"", old) == _CALENDAR_STAMP.sub(b"", new)
    return old == new


def zipped(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    """The pieces of a zip that unpacks to what `write_folder` writes."""
    with TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files:
                archive.writestr(name, content)
            archive.writestr(LIST, _listing(archive.namelist()))
        file.seek(0)
        yield from iter(partial(file.read, 2**20), b"")


def _listing(names: Iterable[str]) -> bytes:
    return "\n".join([_HEADING, *sorted(names), ""]).encode()


def _written_before(folder: Path, wanted: Iterable[str]) -> set[str]:
    path = folder / LIST
    if not path.exists():
        return set()
    listing = path.read_text(encoding="utf-8", errors="replace")
    heading, *names = listing.split("\n")
    if heading != _HEADING and not _HEADING.startswith(listing):
        raise _in_the_way(path)
    if not listing.endswith("\n"):
        # Version 1.1.0 cut its list short on a full disk, after finding nobody else's file in the way.
        names = [*names[:-1], *wanted]
    return {name for name in names if _is_inside(folder, name) and (folder / name).is_file()}


def _is_inside(folder: Path, name: str) -> bool:
    """Whether the name stays in the folder, with no link on the way."""
    path = folder.resolve() / name
    return path.resolve() == path and path.is_relative_to(folder.resolve())


def _check_way(folder: Path, name: str, ours: set[str]) -> None:
    path = folder / name
    if not _is_inside(folder, name) or (path.exists() and name not in ours):
        raise _in_the_way(path)
    for parent in Path(name).parents:
        if (folder / parent).is_file():
            raise _in_the_way(folder / parent)


def _in_the_way(path: Path) -> Refused:
    return Refused(
        f"{path} was not published from here, so nothing was written: move it, or use another folder."
    )


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    for parent in Path(name).parents[:-1]:
        if any((folder / parent).iterdir()):
            break
        (folder / parent).rmdir()
