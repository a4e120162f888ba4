"""Reports what a host has installed, and whether its ascend-dmi runs. It changes nothing."""

from __future__ import annotations

import os
import platform
import re
from typing import Any

from ..probe.reply import hand_in, rows_of
from ..probe.runner import Result, Runner
from .software import Software, environment, find_software

_PARTS = ("driver", "firmware", "toolkit", "ops", "toolbox")


def main(plan: dict[str, Any]) -> None:
    hand_in(survey(plan))


def survey(plan: dict[str, Any]) -> dict[str, Any]:
    software = find_software(plan["root"], os.environ)
    os.environ.update(environment(software))
    runner = Runner(plan)
    results = [runner.run(plan["dmi_version"])]
    if software.driver and not (software.firmware and software.firmware.version):
        results += _ask_board(runner, plan)
    home = home_of(software)
    return {
        "arch": platform.machine(),
        "root": software.root,
        "home": home,
        "writable": os.access(home, os.W_OK),
        "parts": {name: getattr(software, name) for name in _PARTS},
        "results": rows_of(results),
    }


def home_of(software: Software) -> str:
    """The folder that holds `toolbox`, or is to."""
    return os.path.dirname(os.path.dirname(software.toolbox.path)) if software.toolbox else software.root


def _ask_board(runner: Runner, plan: dict[str, Any]) -> list[Result]:
    """Firmware that was flashed at the factory leaves no file on the host."""
    card = re.search(r"(?m)^\s*([0-9]{1,4})\s+[0-9]", runner.run(plan["discover"]["map"]).output)
    return [runner.run(plan["board"].format(npu=card.group(1)))] if card else []
