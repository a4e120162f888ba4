"""How a program on a host hands its report to the controller."""

from __future__ import annotations

import base64
import json
import os
import sys
import time
import zlib
from typing import Any

from .runner import Result

# Login scripts and banners print around the report, so it is marked at both ends.
BEGIN = "npuops-report-begin:"
END = ":npuops-report-end"


def rows_of(results: list[Result]) -> list[dict[str, Any]]:
    now = time.monotonic()
    return [
        {
            "command": result.command,
            "output": result.output,
            "age": now - result.started,
            "exit_status": result.exit_status,
            "problem": result.problem,
        }
        for result in results
    ]


def encode(report: dict[str, Any]) -> str:
    return BEGIN + base64.b64encode(zlib.compress(json.dumps(report).encode())).decode() + END


def hand_in(report: dict[str, Any]) -> None:
    sys.stdout.write("\n" + encode(report) + "\n")
    sys.stdout.flush()
    # A normal exit could wait for a thread that is stuck in the kernel.
    os._exit(0)
