"""Keeps a test's output and samples within bounds, however long it runs."""

from __future__ import annotations

import os
import threading
import time
from typing import IO, Any

from ..probe.runner import Result

_TIME_TO_DRAIN = 5.0


def row_of(result: Result) -> dict[str, Any]:
    """With the time on the wall clock, which unlike the monotonic one means something after a reboot."""
    return {**result._asdict(), "started": time.time() - (time.monotonic() - result.started)}


class Output:
    """The start and the end of a stream. It is read all the time, so that the test never waits for the watch."""

    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._half = limit // 2
        self._head = b""
        self._tail = bytearray()
        self._size = 0
        self._reader = threading.Thread(target=self._read, args=(stream,), daemon=True)
        self._reader.start()

    def text(self) -> str:
        self._reader.join(_TIME_TO_DRAIN)
        head, tail = self._head, bytes(self._tail)
        if self._size > len(head) + len(tail):
            # Half a row could be read as a whole one with other figures.
            head, tail = head[: head.rfind(b"\n") + 1], tail[tail.find(b"\n") + 1 :]
            head += b"[npuops: %d bytes left out]\n" % (self._size - len(head) - len(tail))
        return (head + tail).decode("latin-1")

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            for chunk in iter(lambda: os.read(stream.fileno(), 65536), b""):
                room = self._half - len(self._head)
                self._head += chunk[:room]
                self._tail += chunk[room:]
                del self._tail[: -self._half]
                self._size += len(chunk)


class Samples:
    """Rounds of readings, evenly spread: when there are too many, every other one goes and the interval doubles."""

    def __init__(self, interval: float, most: int) -> None:
        self._interval = interval
        self._most = most
        self._rounds: list[list[Result]] = []
        self.due = time.monotonic() + interval if interval else float("inf")
        self._is_first = bool(interval)

    def wants(self) -> bool:
        return self._is_first or time.monotonic() >= self.due

    def add(self, results: list[Result]) -> None:
        self._is_first = False
        self._rounds.append(results)
        if len(self._rounds) > self._most:
            self._rounds = self._rounds[::-2][::-1]
            self._interval *= 2
        if self._interval:
            self.due = results[0].started + self._interval

    def rows(self) -> list[dict[str, Any]]:
        return [row_of(result) for results in self._rounds for result in results]
