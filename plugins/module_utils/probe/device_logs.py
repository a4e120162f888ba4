"""Exports the NPUs' own logs, keeps the lines about links, and deletes the export."""

from __future__ import annotations

import functools
import heapq
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any, Callable

from .detached import Stop, run_detached
from .runner import FAILED, INTERRUPTED, NO_SPACE, TIME_LIMIT, Result, Runner

_TIME = re.compile(rb"\d{4}-\d\d-\d\d-\d\d:\d\d:\d\d[.\d]*")
_DEVICE = re.compile(rb"device_id: ?(\d{1,2})\b")
_LONGEST_LINE = 1024


def export_logs(plan: dict[str, Any], stop: Stop) -> list[Result]:
    command, started = plan["device_logs"]["run"], time.monotonic()
    try:
        folder = tempfile.mkdtemp(prefix="npuops-")
    except OSError as error:
        return [Result(command, f"npuops: no temporary folder: {error}\n", started, problem=NO_SPACE)]
    try:
        results = run_detached(functools.partial(_export, plan, folder), stop)
        return results or [Result(command, "npuops: the export's process died\n", started, problem=INTERRUPTED)]
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _export(plan: dict[str, Any], folder: str, stop: Stop) -> list[Result]:
    try:
        os.nice(19)
        return [_read(plan, folder, stop)]
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _read(plan: dict[str, Any], folder: str, stop: Stop) -> Result:
    step = plan["device_logs"]
    runner = Runner({**plan, "command_timeout": plan["time_limit"]})

    def objection() -> str | None:
        if stop():
            return INTERRUPTED
        if runner.time_left() <= 0:
            return TIME_LIMIT
        return NO_SPACE if shutil.disk_usage(folder).free < step["free_to_go_on"] else None

    if shutil.disk_usage(folder).free < step["free_to_start"]:
        words = f"npuops: {os.path.dirname(folder)} has under {step['free_to_start'] >> 20} MiB free\n"
        return Result(step["run"], words, time.monotonic(), problem=NO_SPACE)
    result = runner.run(step["run"], folder=folder, objection=objection)
    files = sorted(path for path in Path(folder).glob(step["files"]) if path.is_file() and not path.is_symlink())
    if result.problem or result.exit_status or not files:
        return result._replace(problem=result.problem or FAILED)
    lines, problem = _newest_lines(files, step, objection)
    return result._replace(output="".join(line.decode("latin-1") + "\n" for line in lines), problem=problem)


def _newest_lines(
    files: list[Path], step: dict[str, Any], objection: Callable[[], str | None]
) -> tuple[list[bytes], str | None]:
    """Each chip and kind of line has its own allowance, so that a chatty one pushes no other out."""
    wanted = re.compile(step["keep"].encode())
    kept: dict[tuple[bytes, bytes], list[tuple[bytes, bytes]]] = {}
    for path in files:
        with path.open("rb") as stream:
            for number, line in enumerate(iter(functools.partial(stream.readline, _LONGEST_LINE), b"")):
                problem = None if number % 10000 else objection()
                if problem:
                    return [], problem
                kind = wanted.search(line)
                if kind:
                    device, when = _DEVICE.search(line), _TIME.search(line)
                    heap = kept.setdefault((device.group(1) if device else b"", kind.group()), [])
                    add = heapq.heappush if len(heap) < step["lines"] else heapq.heappushpop
                    add(heap, (when.group() if when else b"", line.strip(b"\0\r\n")))
    return [line for _, line in sorted({entry for heap in kept.values() for entry in heap})], None
