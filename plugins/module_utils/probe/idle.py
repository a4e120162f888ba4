"""Proves from `npu-smi info` that a chip is idle. Whatever cannot be read counts against it."""

from __future__ import annotations

import re

from .hardware import chip_rows

_LOAD = re.compile(r"\s*(\d+)\s+\d+\s*/\s*\d+\s+(\d+)\s*/\s*[1-9]\d*\s*")


def why_not_idle(overview: str, npu: int, chip: int, most_hbm: int) -> str | None:
    parts = re.split(r"(?im)^.*process id.*$", overview, maxsplit=1)
    rows = [row for found, row in chip_rows(overview) if (found.npu, found.chip) == (npu, chip)]
    if len(rows) != 1 or len(parts) != 2:
        return "npu-smi info does not show its load and processes"
    load = _LOAD.fullmatch(rows[0].rstrip("|").rpartition("|")[2])
    if load is None:
        return "its AICore and HBM figures cannot be read"
    if int(load.group(1)):
        return f"AICore is at {load.group(1)}%"
    if int(load.group(2)) > most_hbm:
        return f"{load.group(2)} MB of HBM are in use"
    return _process(parts[1], npu, chip)


def _process(table: str, npu: int, chip: int) -> str | None:
    lines = [line.strip() for line in table.splitlines() if line.strip().startswith(("|", "+"))]
    card_is_listed = False
    for line in lines:
        none = re.match(r"(?i)\|\s*No running processes found in NPU (\d+)\s", line)
        row = re.match(r"\|\s*(\d+)\s+(\d+)\s*\|\s*(\d+)\s*\|", line)
        if row and (int(row.group(1)), int(row.group(2))) == (npu, chip):
            return f"process {row.group(3)} is using it"
        known = none or row
        if known:
            card_is_listed |= int(known.group(1)) == npu
        elif line.startswith("|"):
            return "a row of the process table cannot be read"
    return None if card_is_listed and lines[-1].startswith("+") else "the process table is incomplete"
