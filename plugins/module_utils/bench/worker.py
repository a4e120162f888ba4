"""The detached process that holds the host's lock and works through a run's orders, and its watchdog."""

from __future__ import annotations

import contextlib
import os
import signal
import time
from typing import Any, Callable

from .processes import adopt_orphans
from .state import Run, State
from .step import Step
from .tools import Tools
from .undo import recover

_POLL = 0.05
_SIGNALS = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)


def start(state: State, run: Run, settings: dict[str, Any], locks: list[int]) -> None:
    """The watchdog and the worker share `locks`, so the host stays locked until it has been cleared up."""

    def detach() -> None:
        os.setsid()
        os.chdir("/")
        _close_all_but(locks)
        _fork(lambda: _guard(state, run, settings))

    os.waitpid(_fork(detach), 0)


def _fork(work: Callable[[], None]) -> int:
    child = os.fork()
    if child == 0:
        try:
            work()
        finally:
            os._exit(0)
    return child


def _close_all_but(kept: list[int]) -> None:
    # SSH and sudo wait for every holder of their streams.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    for descriptor in map(int, os.listdir("/proc/self/fd")):
        if descriptor > 2 and descriptor not in kept:
            with contextlib.suppress(OSError):
                os.close(descriptor)


def _guard(state: State, run: Run, settings: dict[str, Any]) -> None:
    """The watchdog acts only once the worker is dead, so it cannot undo a command that is yet to take effect."""
    signals: list[int] = []
    for number in _SIGNALS:
        signal.signal(number, lambda number, _frame: signals.append(number))
    adopt_orphans()
    worker = _fork(lambda: _work(state, run, lambda: bool(signals)))
    while not os.waitpid(worker, os.WNOHANG)[0]:
        if signals:
            os.kill(worker, signals.pop())
        time.sleep(_POLL)
    recover(state, settings)


def _work(state: State, run: Run, signalled: Callable[[], bool]) -> None:
    # A signal to the worker's whole group must leave the watchdog standing.
    os.setpgid(0, 0)
    adopt_orphans()
    tools: Tools | None = None
    seen = None
    while not signalled() and not run.cancel.exists():
        lease = run.lease.read()
        if lease is None or time.monotonic() > lease["until"]:
            return
        # The orders only grow, and there may be many: they are read again only after a step or a change.
        size = run.orders.path.stat().st_size
        waiting = run.waiting() if size != seen else []
        if not waiting:
            seen = size
            time.sleep(_POLL)
            continue
        if tools is None or tools.settings != lease["settings"]:
            tools = Tools(lease["settings"])
        Step(state, run, tools, waiting[0], signalled).carry_out()
