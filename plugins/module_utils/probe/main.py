"""Carries out the controller's plan and prints what the commands said."""

from __future__ import annotations

import os
import signal
import threading
from typing import Any, Callable

from .hardware import discover
from .job_logs import Gathering
from .reply import hand_in, rows_of
from .runner import Result, Runner
from .steps import Lane, OutOfTime

# After the time limit, lanes get this long to kill their commands and hand in the output.
_GRACE = 2.0


class Probe:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.runner = Runner(plan)
        self._plan = plan
        self._results: list[Result] = []
        self._threads: list[threading.Thread] = []
        self._errors: list[str] = []
        self._out_of_time = False
        self._generation = "unknown"

    def collect(self) -> dict[str, Any]:
        if not self._plan.get("control"):
            self._start(self._read_npus)
            self._start(self._lane().work, self._plan["host"], [{}])
        # The list grows while the first thread runs, and the loop sees what is added.
        for thread in self._threads:
            thread.join(max(0.0, self.runner.time_left() + _GRACE))
        self.runner.kill_children()
        out_of_time = self._out_of_time or any(thread.is_alive() for thread in self._threads)
        logs = self._read_logs() if self._plan.get("logs") else None
        return {
            "out_of_time": out_of_time,
            "logs": logs,
            "errors": self._errors,
            "results": rows_of(list(self._results)),
        }

    def _read_logs(self) -> dict[str, Any] | None:
        try:
            gathering = Gathering(self._plan, self.runner.time_left())
            # From here on, a signal must end the commands of this runner.
            self.runner = gathering.runner
            return gathering.report()
        except Exception as error:  # A surprise in the logs must not cost the readings of the hardware.
            self._errors.append(repr(error))
            return None

    def _read_npus(self) -> None:
        commands = self._plan["discover"]
        # lspci has its own lane, so that it still runs when npu-smi is stuck in the driver.
        lane = self._lane()
        pci = self._lane().run(commands["pci"]).output
        chip_map, overview = lane.run(commands["map"]).output, lane.run(commands["overview"]).output
        generation, cards = discover(chip_map, overview, pci, self._plan["generations"])
        self._generation = generation or self._generation
        for chips in cards:
            self._start(self._lane().work, self._steps("cards"), chips)
        self._lane().work(self._steps("nics"), [{}])

    def _steps(self, part: str) -> list[dict[str, Any]]:
        return [step for step in self._plan[part] if "only" not in step or self._generation in step["only"]]

    def _lane(self) -> Lane:
        return Lane(self.runner, self._results, self._plan["counter_interval"])

    def _start(self, work: Callable[..., None], *arguments: Any) -> None:
        def guarded() -> None:
            try:
                work(*arguments)
            except OutOfTime:
                self._out_of_time = True
            except Exception as error:  # One card's surprise must not cost the evidence of the others.
                self._errors.append(repr(error))

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        self._threads.append(thread)


def main(plan: dict[str, Any]) -> None:
    probe = Probe(plan)

    def stop(number: int, _frame: object) -> None:
        probe.runner.kill_children()
        os._exit(128 + number)

    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    hand_in(probe.collect())
