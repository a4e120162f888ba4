"""How a playbook gives its progress, verdict and summary to the npuops command that started it."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path

from .files import write_text

RESULT_FILE_VARIABLE = "_NPUOPS_RESULT_FILE"
PROGRESS_FILE_VARIABLE = "_NPUOPS_PROGRESS_FILE"
WIDTH_VARIABLE = "_NPUOPS_COLUMNS"


def hand_over(playbook: str, verdict: str, summary: str = "") -> bool:
    """Return whether a command is waiting. If so, it shows the summary, and the playbook need not."""
    path = os.environ.get(RESULT_FILE_VARIABLE)
    if path:
        write_text(Path(path), json.dumps([playbook, verdict, summary]))
    return bool(path)


def read_result(path: Path, playbook: str) -> tuple[str, str] | None:
    """A triage that fails after collecting leaves only the collection's result, which is no verdict."""
    name, verdict, summary = json.loads(path.read_bytes()) if path.exists() else (None, "", "")
    return (verdict, summary) if name == playbook else None


def note_progress(bar: str, done: int = 1, total: int | None = None) -> None:
    """With a total, set the bar; without, advance it. Short lines that are appended by many forks stay whole."""
    path = os.environ.get(PROGRESS_FILE_VARIABLE)
    if path:
        with suppress(OSError), open(path, "a", encoding="ascii") as stream:
            stream.write(json.dumps([bar, done, total]) + "\n")


def screen_width() -> int | None:
    """The columns of the terminal on which the command shows the summary, if there is one."""
    columns = os.environ.get(WIDTH_VARIABLE, "")
    return int(columns) if columns.isdecimal() else None
