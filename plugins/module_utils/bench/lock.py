"""Locks that the kernel drops with their last holder, so that none is ever stale."""

from __future__ import annotations

import fcntl
import os
import time

_POLL = 0.02


def take(path: str, patience: float = 0) -> int | None:
    """A descriptor that holds the lock on a file or folder until it is closed, or None if another holds it."""
    descriptor = os.open(path, os.O_RDONLY)
    until = time.monotonic() + patience
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return descriptor
        except BlockingIOError:
            if time.monotonic() >= until:
                os.close(descriptor)
                return None
            time.sleep(_POLL)
