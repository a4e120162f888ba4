"""Answers one request of the controller. Any request may be repeated, so a lost reply loses nothing."""

from __future__ import annotations

import contextlib
import os
import shutil
import time
from typing import Any, Iterator

from ..probe.reply import hand_in
from . import lock, worker
from .halts import FAILED, LOCKED, Halted
from .state import Run, State
from .survey import survey
from .undo import recover

# Of the last requests, the one that travelled fastest says best how the two clocks differ.
_OFFSETS = 8


def main(plan: dict[str, Any]) -> None:
    try:
        reply = survey(plan["settings"]) if plan["request"] == "survey" else Request(plan).answer()
    except Halted as halted:
        reply = {"halt": halted.halt, "detail": halted.detail}
    except Exception as error:  # Such as a full disk. The controller needs an answer that it can show.
        reply = {"halt": FAILED, "detail": f"{type(error).__name__}: {error}"}
    hand_in({**reply, "now": time.time()})


class Request:
    def __init__(self, plan: dict[str, Any]) -> None:
        self._offset = time.time() - plan["sent"]
        self._plan = plan
        self._settings = plan["settings"]
        self._state = State(self._settings["state_dir"])
        self._runs = self._state.runs() if plan["run"] is None else [self._state.run(plan["run"])]

    def answer(self) -> dict[str, Any]:
        # Requests take turns. The lock goes with this process.
        if lock.take(str(self._state.folder), self._settings["turn_patience"]) is None:
            raise Halted(FAILED, "an earlier request is still at work on the host")
        trouble: dict[str, Any] = {}
        try:
            if self._plan["request"] == "work":
                self._work(self._runs[0])
            else:
                self._cancel()
        except Halted as halted:
            trouble = {"halt": halted.halt, "detail": halted.detail}
        left = self._state.undo.read({})
        if "halt" in left and not trouble:
            trouble = {"halt": left["halt"], "detail": left["detail"]}
        reply = {**self._progress(), **trouble}
        if self._plan["request"] == "finish":
            self._forget()
        return reply

    def _work(self, run: Run) -> None:
        with self._own_lock(self._settings["cancel_patience"] if run.cancel.exists() else 0) as held:
            if held is None:
                if not self._is_owner(run):
                    raise Halted(LOCKED, "another acceptance run is at work on the host")
                self._accept(run)
                return
            recover(self._state, self._settings)
            if not run.waiting() and all(run.result(order["key"]).exists() for order in self._plan["orders"]):
                return
            locks = [held, *self._shared_lock()]
            self._accept(run)
            self._state.owner.write(run.folder.name)
            worker.start(self._state, run, self._settings, locks)

    def _accept(self, run: Run) -> None:
        run.folder.mkdir(0o700, exist_ok=True)
        offsets = [*run.lease.read({}).get("offsets", []), self._offset][-_OFFSETS:]
        until = time.monotonic() + self._settings["lease"]
        run.lease.write({"until": until, "offsets": offsets, "settings": self._settings})
        released = run.released.read([])
        fresh = [key for key in self._plan["release"] if key not in released]
        if fresh:
            run.released.write(released + fresh)
        run.extend(self._plan["orders"])

    def _cancel(self) -> None:
        for run in self._runs:
            if run.folder.exists():
                run.cancel.write(True)
        is_ours = any(map(self._is_owner, self._runs))
        with self._own_lock(self._settings["cancel_patience"] if is_ours else 0) as held:
            if held is not None:
                recover(self._state, self._settings)
                self._state.owner.remove()
            elif is_ours:
                raise Halted(FAILED, "the test has not ended yet; cancel again")
        is_unseen = self._plan["run"] is None or not self._runs[0].folder.exists()
        if held is not None and self._plan["request"] == "cancel" and is_unseen:
            # A run under another login has its state elsewhere, and shows by this lock alone.
            for shared in self._shared_lock(unreadable_is_held=True):
                os.close(shared)

    def _forget(self) -> None:
        for run in self._runs:
            if run.folder.exists() and not self._is_owner(run):
                shutil.rmtree(run.folder)
        if not self._state.owner.exists():
            self._state.lock.unlink()

    def _is_owner(self, run: Run) -> bool:
        return bool(self._state.owner.read() == run.folder.name)

    @contextlib.contextmanager
    def _own_lock(self, patience: float) -> Iterator[int | None]:
        self._state.lock.touch(0o600)
        held = lock.take(str(self._state.lock), patience)
        try:
            yield held
        finally:
            if held is not None:
                os.close(held)

    def _shared_lock(self, unreadable_is_held: bool = False) -> list[int]:
        """The lock on the Ascend folder binds users who have other state folders, and the ToolBox's installation."""
        try:
            held = lock.take(os.path.expanduser(self._settings["install_path"]), self._settings["shared_patience"])
        except OSError as error:
            if unreadable_is_held and isinstance(error, PermissionError):
                raise Halted(LOCKED, "this user cannot see whether another's run is at work on the host") from None
            return []
        if held is None:
            raise Halted(LOCKED, "another user's acceptance run, or an installation, is at work on the host")
        return [held]

    def _progress(self) -> dict[str, Any]:
        have = {tuple(key) for key in self._plan["have"]}
        reply: dict[str, Any] = {"trials": [], "waiting": 0, "more": False, "current": None}
        room = self._settings["max_reply"]
        for run in self._runs:
            current = run.current.read()
            for key in (order["key"] for order in run.orders.read([])):
                result = run.result(key)
                if not result.exists():
                    reply["waiting"] += 1
                    if current and current["key"] == key:
                        reply["current"] = current
                elif tuple(key) not in have and room <= 0:
                    reply["more"] = True
                elif tuple(key) not in have:
                    room -= result.path.stat().st_size
                    reply["trials"].append(result.read({"key": key, "halt": FAILED, "detail": "the result is damaged"}))
        return reply
