"""Putting a published website's files into a folder or a zip."""

import zipfile
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile

from games.features.common.services.base import Refused

#: The list of what was published, which is how a later publication knows its own files.
LIST = "published-files.txt"
_HEADING = "Euchre League wrote these files. Publishing again replaces or removes them, and no others."


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace what was published here before. If anyone else's file is in the way, nothing is written."""
    if folder.exists() and not folder.is_dir():
        raise Refused(f"{folder} is a file: give the name of a folder.")
    ours = _written_before(folder)
    for name in files:
        _check_way(folder, name, ours)
    folder.mkdir(parents=True, exist_ok=True)
    # Listed first, so that the files of a run that is cut short are still known to be ours.
    (folder / LIST).write_bytes(_listing(ours | set(files)))
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    for name in ours - set(files):
        _remove(folder, name)
    (folder / LIST).write_bytes(_listing(files))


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


def _written_before(folder: Path) -> set[str]:
    path = folder / LIST
    if not path.exists():
        return set()
    lines = path.read_text(encoding="utf-8", errors="replace").splitlines()
    if lines[:1] != [_HEADING]:
        raise _in_the_way(path)
    return {name for name in lines[1:] if _is_inside(folder, name) and (folder / name).is_file()}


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
