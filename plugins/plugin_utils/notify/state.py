"""The small files in which one inspection leaves word for the next. They lie in the history, and travel with it."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from ..errors import InputError
from ..files import make_folder, write_text, writing_to
from ..shortages import raise_shortage

FORMAT = 1
MOST_WAIT = 150.0
"""Seconds; longer than two other runs may take to deliver."""


@contextmanager
def holding(output: Path, name: str) -> Iterator[Path]:
    """The path of a state file, which no other run touches meanwhile."""
    folder = make_folder(output / "history")
    with writing_to(folder / f"{name}.lock"):
        (folder / f"{name}.lock").touch(0o600)
        lock = (folder / f"{name}.lock").open("ab")
    with lock:
        _take(lock)
        yield folder / f"{name}.json"


def _take(lock: IO[bytes]) -> None:
    """The system frees the lock of a run that is killed. Where there are no locks, files are still written whole."""
    if sys.platform == "win32":
        return
    import fcntl

    deadline = time.monotonic() + MOST_WAIT
    while time.monotonic() < deadline:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        except BlockingIOError:
            time.sleep(0.05)
        except OSError:
            return
    raise InputError(f"{lock.name} is held by another inspection that seems stuck; end that one")


def read_state(path: Path) -> dict[str, Any]:
    """Empty before the first run. Raises ValueError for a damaged file."""
    try:
        state = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except RecursionError:
        raise ValueError("nested too deep") from None
    except OSError as error:
        raise_shortage(error)
        raise InputError(f"cannot read {path}: {error.strerror}; give this account the right to") from error
    if not isinstance(state, dict) or not isinstance(state.get("format"), int):
        raise ValueError("no format")
    if state["format"] > FORMAT:
        raise InputError(f"{path}: format {state['format']} is newer than this release; upgrade npuops")
    return state


def write_state(path: Path, state: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": FORMAT, **state}, ensure_ascii=False))
