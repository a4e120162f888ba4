"""A container's output without the frame that its runtime puts round each line."""

from __future__ import annotations

import contextlib
import io
import json
import re
from typing import IO, Any

_CRI = re.compile(rb"\d{4}-\d\d-\d\dT\S+ (?:stdout|stderr) (?:(P)|F) ?")
_DOCKER = b'{"log":'
_LONGEST = 2**16


def is_framed(head: bytes) -> bool:
    return head.startswith(_DOCKER) or _CRI.match(head) is not None


class Unframed(io.RawIOBase):
    """A line that the runtime split is joined, and blank lines follow it, so that all keep their numbers."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._ready = bytearray()
        self._owed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        for _ in range(len(buffer)):
            row = self._stream.readline(_LONGEST) if len(self._ready) < len(buffer) else b""
            if not row:
                break
            text = _payload(row)
            self._ready += text
            self._owed += row.endswith(b"\n")
            if text.endswith(b"\n"):
                self._ready += b"\n" * (self._owed - 1)
                self._owed = 0
        size = min(len(buffer), len(self._ready))
        buffer[:size] = self._ready[:size]
        del self._ready[:size]
        return size


def _payload(row: bytes) -> bytes:
    frame = _CRI.match(row)
    if frame:
        return row[frame.end() :].rstrip(b"\n") if frame.group(1) else row[frame.end() :]
    if row.startswith(_DOCKER):
        with contextlib.suppress(ValueError):
            text = str(json.loads(row)["log"]).encode("utf-8", "replace")
            return text[:-1].replace(b"\n", b" ") + text[-1:]
    return row
