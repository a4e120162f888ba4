"""The probe as one program to pipe to a host's Python, and the reading of what it prints."""

from __future__ import annotations

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any

from ..evidence.records import Capture, Problem
from ..tables import load_table
from ..text import clean_terminal, decode
from .deep_options import deep_table
from .options import DeviceOptions

_PROBE = Path(__file__).resolve().parents[2] / "module_utils" / "probe"
# Each module imports only those before it.
_MODULES = ("runner", "hardware", "steps", "main")
_DEEP_MODULES = (*_MODULES, "detached", "idle", "loopback", "device_logs", "deep")
_REPORT = re.compile(r"npuops-report-begin:([A-Za-z0-9+/=]+):npuops-report-end")
_MAX_REPORT = 256 * 2**20

READY = "npuops-ready"
# Any Python can read these lines. The current folder leaves the search path, since the probe may run as root.
TRIAL = f"""import sys
if sys.version_info < (3, 7):
    sys.exit("npuops needs Python 3.7 or later, not " + sys.version.split()[0])
del sys.path[0]
print("{READY}")
sys.stdout.flush()
"""
_LOADER = """import base64, json, types, zlib
sources, plan = json.loads(zlib.decompress(base64.b64decode("{packed}")))
sys.modules["probe"] = types.ModuleType("probe")
for name, source in sources:
    module = sys.modules["probe." + name] = types.ModuleType("probe." + name)
    module.__package__ = "probe"
    exec(compile(source, name + ".py", "exec"), module.__dict__)
module.main(plan)
"""


def host_table() -> dict[str, Any]:
    return dict(load_table(__file__, "hosts.yml"))


def build_program(options: DeviceOptions, time_limit: float) -> str:
    """The read-only probe. It holds no code that changes anything."""
    return _pack(_MODULES, _plan(options, time_limit))


def build_deep_program(step: str, options: DeviceOptions, time_limit: float) -> str:
    plan = {**_plan(options, time_limit), "step": step, step: deep_table(step), "ports": options.loopback}
    return _pack(_DEEP_MODULES, plan)


def _plan(options: DeviceOptions, time_limit: float) -> dict[str, Any]:
    return {
        **host_table(),
        "tool_path": options.tool_path,
        "command_timeout": options.command_timeout,
        "counter_interval": options.counter_interval,
        "time_limit": time_limit,
    }


def _pack(modules: tuple[str, ...], plan: dict[str, Any]) -> str:
    sources = [(name, (_PROBE / f"{name}.py").read_text("utf-8")) for name in modules]
    packed = base64.b64encode(zlib.compress(json.dumps([sources, plan]).encode())).decode()
    return TRIAL + _LOADER.format(packed=packed)


def read_report(stdout: str) -> dict[str, Any] | None:
    """The probe's report, from among whatever the host's login scripts print."""
    found = _REPORT.search(stdout)
    if found is None:
        return None
    try:
        return dict(json.loads(zlib.decompressobj().decompress(base64.b64decode(found.group(1)), _MAX_REPORT)))
    except (ValueError, zlib.error):
        return None


def captures_of(report: dict[str, Any], received: float) -> list[Capture]:
    """The report gives each command's age, so the host's clock has no part in the times."""
    return [
        Capture(
            result["command"],
            clean_terminal(decode(result["output"].encode("latin-1"))),
            received - result["age"],
            result["exit_status"],
            Problem(result["problem"]) if result["problem"] else None,
        )
        for result in report["results"]
    ]
