"""How a playbook gives its verdict and summary to the npuops command that started it."""

from __future__ import annotations

import json
import os
from pathlib import Path

from .files import write_text

RESULT_FILE_VARIABLE = "_NPUOPS_RESULT_FILE"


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
