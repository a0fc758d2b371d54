"""A file to double-click, which runs `serve` in a window of its own.

It is written here because `pyshortcuts` breaks on a path with a space in it, as many home folders have.
"""

import re
import shlex
from pathlib import Path

NAME = "Euchre League"


def write_shortcut(folder: Path, *, platform: str, python: str, data: Path, port: int) -> Path:
    """`platform` is a value of `sys.platform`. The window stays open after a failure, to show its cause."""
    serve = f"-m euchre_league serve --port {port}"
    in_a_shell = f"EUCHRE_DATA_DIR={shlex.quote(str(data))} {shlex.quote(python)} {serve}"
    if platform == "win32":
        path, newline = folder / f"{NAME}.cmd", "\r\n"
        lines = [
            "@echo off",
            # The rest of the file is read as UTF-8.
            "chcp 65001 >nul",
            f"title {NAME}",
            f'set "EUCHRE_DATA_DIR={str(data).replace("%", "%%")}"',
            f'"{python.replace("%", "%%")}" {serve}',
            "if errorlevel 1 pause",
        ]
    elif platform == "darwin":
        path, newline = folder / f"{NAME}.command", "\n"
        lines = ["#!/bin/sh", in_a_shell]
    else:
        path, newline = folder / f"{NAME}.desktop", "\n"
        command = _desktop_entry_argument(f"{in_a_shell} || read line")
        lines = [
            "[Desktop Entry]",
            "Type=Application",
            f"Name={NAME}",
            "Terminal=true",
            f"Exec=sh -c {command}",
        ]
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline=newline)
    path.chmod(0o755)
    return path


def _desktop_entry_argument(text: str) -> str:
    """The Desktop Entry format escapes twice: once for the argument, and once for the line that holds it."""
    quoted = re.sub(r'(["`$\\])', r"\\\1", text)
    return '"' + quoted.replace("\\", "\\\\").replace("%", "%%") + '"'
