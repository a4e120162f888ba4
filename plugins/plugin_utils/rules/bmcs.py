"""The alarms that a BMC holds now."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..cluster.facts import Fact
from ..cluster.model import Bmc
from ..cluster.series import device_time
from ..parsers.shapes import BmcEvent
from .findings import Finding, Part, Place, Severity, one_root
from .signs import is_recent

NPU_LOST = 0x56000005
_SEVERITIES: dict[str, Severity] = {"critical": "critical", "major": "warning", "minor": "warning", "normal": "info"}
# Event text counts boards and dies from 1.
_NPU = re.compile(r"\b(?:NPU|AI Module) ?(\d{1,2})(?:-(\d))?\b", re.IGNORECASE)
_PARTS = (
    (re.compile(r"\bfan ?(\d{1,2})?", re.IGNORECASE), "fan", "Fan"),
    (re.compile(r"\b(?:PSU?|power supply) ?(\d{1,2})?\b", re.IGNORECASE), "power_supply", "PSU"),
)
_SENSOR_STATES: dict[str, Severity] = {"cr": "critical", "nr": "critical", "nc": "warning"}


class NpuAlarm(NamedTuple):
    chips: list[int]
    """Both dies, if the event names only their board."""
    code: int
    finding: Finding


def judge_bmc(bmc: Bmc) -> tuple[list[Finding], list[NpuAlarm]]:
    """Return the BMC's own root findings, and the alarms that belong to an NPU of its host."""
    by_part: dict[str | None, list[Finding]] = {}
    on_npus = []
    for fact in bmc.active if bmc.active_known else _open_events(bmc):
        finding = _alarm(bmc, fact)
        chips = _chips(bmc, fact.value.description)
        if chips:
            owner = bmc.host.device.name if bmc.host else bmc.device.name
            finding.place, finding.part = Place(owner, f"NPU {chips[0]}"), Part("npu")
        if chips and bmc.host:
            on_npus.append(NpuAlarm(chips, fact.value.code_number, finding))
        else:
            by_part.setdefault(finding.place.component, []).append(finding)
    for finding in _sensors(bmc):
        name = (finding.place.component or "").lower()
        quoting = (part for part, signs in by_part.items() if name in signs[0].values["text"].lower())
        by_part.setdefault(next(quoting, _part_in(name)[1] or finding.place.component), []).append(finding)
    roots = [root for signs in by_part.values() for root in one_root(signs)]
    if bmc.unhealthy:
        values = {"code": "-", "text": bmc.unhealthy.value}
        roots.append(Finding("bmc.alarm", "warning", Place(bmc.device.name, None), bmc.unhealthy.quote(), values))
    return roots, on_npus


def _open_events(bmc: Bmc) -> list[Fact[BmcEvent]]:
    """Without the list of active alarms: the log's recent events that nothing has closed."""
    newest: dict[tuple[int, str], Fact[BmcEvent]] = {}
    for fact in sorted(bmc.log, key=lambda fact: (fact.value.time or "", fact.value.id or 0)):
        newest[fact.value.code_number, fact.value.description] = fact
    return [
        fact
        for fact in newest.values()
        if (fact.value.status or "").lower() != "deasserted"
        and fact.value.severity.lower() != "normal"
        and is_recent(device_time(fact.value.time), bmc.now)
    ]


def _alarm(bmc: Bmc, fact: Fact[BmcEvent]) -> Finding:
    event = fact.value
    part, component = _part_in(event.description)
    grave = event.severity.lower() in ("critical", "major")
    return Finding(
        "bmc.alarm",
        _SEVERITIES.get(event.severity.lower(), "warning"),
        Place(bmc.device.name, component or f"event {event.code}"),
        fact.quote(),
        {"code": event.code, "text": event.description},
        part=part,
        codes=[event.code],
        hosts=(bmc.host.device.name,) if bmc.host and grave else (),
    )


def _sensors(bmc: Bmc) -> Iterator[Finding]:
    for fact in bmc.sensors:
        sensor = fact.value
        severity = _SENSOR_STATES.get((sensor.status or "").lower()[-2:])
        if severity and sensor.value is not None:
            values = {"text": f"{sensor.name} {sensor.value:g} {sensor.unit or ''}".strip()}
            hosts = (bmc.host.device.name,) if bmc.host and severity == "critical" else ()
            yield Finding(
                "bmc.sensor", severity, Place(bmc.device.name, sensor.name), fact.quote(), values, hosts=hosts
            )


def _part_in(text: str) -> tuple[Part | None, str | None]:
    for pattern, kind, label in _PARTS:
        if match := pattern.search(text):
            return Part(kind), f"{label} {match[1]}" if match[1] else label
    return None, None


def _chips(bmc: Bmc, text: str) -> list[int]:
    # "NPU Board3 NPU3-2": the last mention is the most exact.
    matches = [match for match in _NPU.finditer(text) if int(match[1])]
    if not matches:
        return []
    board, die = int(matches[-1][1]) - 1, matches[-1][2]
    single = bmc.host is not None and bmc.host.generation is not None and bmc.host.chips_per_card == 1
    if die and not single:
        return [2 * board + max(int(die) - 1, 0)]
    return [2 * board, 2 * board + 1] if bmc.host and bmc.host.chips_per_card == 2 else [board]
