"""Does work that must be cleaned up after, in a process that outlives the probe and its connection."""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import time
from typing import Callable

from .runner import Result

_POLL = 0.05
_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGPIPE)


class Stop:
    """Becomes true, for good, on a signal or when the other end of a pipe closes."""

    def __init__(self, pipe: int) -> None:
        self._stopped = False
        self._poll = select.poll()
        # A hang-up and an error are reported without being asked for.
        self._poll.register(pipe, 0)
        for number in _SIGNALS:
            signal.signal(number, self._note)

    def __call__(self) -> bool:
        if self._poll.poll(0):
            self._stopped = True
        return self._stopped

    def sleep(self, seconds: float) -> bool:
        """Whether all of the time passed."""
        until = time.monotonic() + seconds
        while not self() and time.monotonic() < until:
            time.sleep(_POLL)
        return not self()

    def _note(self, _number: int, _frame: object) -> None:
        self._stopped = True


def run_detached(work: Callable[[Stop], list[Result]], stop: Stop) -> list[Result] | None:
    """The results of `work`, or None if its process died. The caller must have no other thread.

    The worker is its own watchdog: its `Stop` watches a pipe that closes when the probe stops or is killed.
    A watchdog beside the worker could clean up just before a command that was under way took effect.
    """
    lifeline, held = os.pipe()
    results, writer = os.pipe()
    worker = os.fork()
    if worker == 0:
        try:
            os.setsid()
            os.close(held)
            os.close(results)
            _serve(work, lifeline, writer)
        finally:
            os._exit(0)
    os.close(lifeline)
    os.close(writer)
    with open(held, "wb") as holding, open(results, "rb") as stream:
        while not select.select([stream], [], [], _POLL)[0]:
            if stop():
                holding.close()
        answer = stream.read()
    with contextlib.suppress(ChildProcessError):
        os.waitpid(worker, 0)
    try:
        return [Result(*fields) for fields in json.loads(answer)]
    except ValueError:
        return None


def _serve(work: Callable[[Stop], list[Result]], lifeline: int, writer: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    answer = json.dumps(work(Stop(lifeline))).encode()
    with open(writer, "wb") as pipe:
        pipe.write(answer)
