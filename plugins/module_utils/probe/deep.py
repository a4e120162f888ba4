"""Carries out one opt-in step. It is a program of its own, so that it cannot cost the ordinary evidence."""

from __future__ import annotations

import sys
from typing import Any

from .detached import Stop
from .device_logs import export_logs
from .loopback import Loopback
from .reply import hand_in, rows_of


def main(plan: dict[str, Any]) -> None:
    # Without a terminal, a dropped connection sends no signal. It only closes the output.
    stop = Stop(sys.stdout.fileno())
    results = Loopback(plan, stop).run() if plan["step"] == "loopback" else export_logs(plan, stop)
    hand_in({"results": rows_of(results)})
