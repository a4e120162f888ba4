"""Locks between processes. One lasts until its file is closed, so the system frees that of a run that is killed."""

from __future__ import annotations

from pathlib import Path
from typing import IO


def open_lock(path: Path) -> IO[bytes]:
    path.touch(0o600)
    return path.open("a+b")


def lock(file: IO[bytes] | int, *, shared: bool = False, wait: bool = True) -> bool:
    """False if another holds it and we may not wait. Raises OSError where there are no locks."""
    try:
        import fcntl
    except ImportError as error:
        raise OSError("files cannot be locked here") from error

    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True
