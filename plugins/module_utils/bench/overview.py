"""Reads load, temperature and processes from `npu-smi info`, in every generation's layout."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..probe.hardware import chip_rows

# The last pair is HBM, or the memory of a chip that has none.
_LOAD = re.compile(r"\s*(\d+)\s+(?:\d+\s*/\s*\d+\s+)?(\d+)\s*/\s*[1-9]\d*\s*")
_TEMPERATURE = re.compile(r"\s*\S+\s+(-?\d+)(?:\s+\d+\s*/\s*\d+)?\s*")
_NO_PROCESS = re.compile(r"(?i)\|\s*No running processes found in NPU (\d+)\s")
_PROCESS = re.compile(r"\|\s*(\d+)(?:\s+\d+)?\s*\|\s*(\d+)\s*\|([^|]*)\|(?:[^|]*\|\s*(\d+)\s*\|)?")


class Unreadable(Exception):
    pass


class Reading(NamedTuple):
    label: str
    name: str
    temperature: int
    load: int
    memory: int


class User(NamedTuple):
    pid: int
    name: str
    pid_in_container: int | None = None


class Overview(NamedTuple):
    chips: list[Reading]
    users: list[User] | None
    """None where the driver prints no process table."""


def read_overview(text: str) -> Overview:
    """Raises Unreadable unless every row is understood: one that is not might be the busy one."""
    table, *processes = re.split(r"(?im)^.*process id.*$", text, maxsplit=1)
    rows = [line for line in _boxed(re.split(r"(?im)^.*bus-id.*$", table)[-1]) if line.startswith("|")]
    chips = [chip for chip, _ in chip_rows(table)]
    if not chips or len(rows) != 2 * len(chips) or not _boxed(text)[-1].startswith("+"):
        raise Unreadable("npu-smi info shows no whole table of chips")
    readings = []
    for chip, first, second in zip(chips, rows[::2], rows[1::2]):
        label = f"NPU {chip.npu} chip {chip.chip}"
        temperature, load = _TEMPERATURE.fullmatch(_last_cell(first)), _LOAD.fullmatch(_last_cell(second))
        if temperature is None or load is None:
            raise Unreadable(f"npu-smi info shows no {'load' if temperature else 'temperature'} for {label}")
        readings.append(Reading(label, chip.name, int(temperature.group(1)), int(load.group(1)), int(load.group(2))))
    return Overview(readings, _users(processes[0], {chip.npu for chip in chips}) if processes else None)


def _users(table: str, cards: set[int]) -> list[User]:
    users = []
    for line in _boxed(table):
        row = _PROCESS.match(line)
        known = row or _NO_PROCESS.match(line)
        if row:
            users.append(User(int(row.group(2)), row.group(3).strip(), int(row.group(4)) if row.group(4) else None))
        if known:
            cards = cards - {int(known.group(1))}
        elif line.startswith("|"):
            raise Unreadable("a row of the process table of npu-smi info cannot be read")
    if cards and not users:
        raise Unreadable(f"the process table of npu-smi info leaves out NPU {min(cards)}")
    return users


def _boxed(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip().startswith(("|", "+"))]


def _last_cell(row: str) -> str:
    return row.rstrip("|").rpartition("|")[2]
