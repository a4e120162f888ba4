"""Marking a `report.json` against the answer key."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

Entry = Mapping[str, Any]


@dataclass
class Score:
    """Each planted fault is in exactly one of `found`, `wrong_end`, `duplicated` and `missed`."""

    found: list[Entry] = field(default_factory=list)
    wrong_end: list[Entry] = field(default_factory=list)
    duplicated: list[Entry] = field(default_factory=list)
    missed: list[Entry] = field(default_factory=list)
    # Root findings of the report that no planted fault explains.
    false_roots: list[Entry] = field(default_factory=list)
    drain_missing: list[str] = field(default_factory=list)
    drain_extra: list[str] = field(default_factory=list)

    @property
    def perfect(self) -> bool:
        """Each fault is named once, at the right end, and nothing else is. The drain list is judged apart."""
        return not (self.wrong_end or self.duplicated or self.missed or self.false_roots)

    def __str__(self) -> str:
        mistakes = {"wrong end": self.wrong_end, "duplicated": self.duplicated, "missed": self.missed}
        planted = len(self.found) + sum(map(len, mistakes.values()))
        rows = [f"{len(self.found)} of {planted} planted faults named once, at the right end"]
        for title, entries in {**mistakes, "false root": self.false_roots}.items():
            for entry in entries:
                where = " ".join(filter(None, _place(entry)))
                rows.append(f"{title}: {entry.get('kind') or entry.get('rule')} at {where}")
        return "\n".join(rows)


def score(answers: Entry, report: Entry) -> Score:
    roots = [found for found in report["findings"] if found["caused_by"] is None and found["severity"] != "info"]
    faults = answers["faults"]
    about: list[list[Entry]] = [[] for _ in faults]
    result = Score()
    for finding in roots:
        owner = _owner(faults, finding)
        (result.false_roots if owner is None else about[owner]).append(finding)
    for fault, findings in zip(faults, about):
        if not findings:
            result.missed.append(fault)
        elif len(findings) > 1:
            result.duplicated.append(fault)
        else:
            (result.found if _is_right(fault, findings[0]) else result.wrong_end).append(fault)
    expected, drained = {fault["drain"] for fault in faults if fault["drain"]}, set(report.get("drain", ()))
    result.drain_missing, result.drain_extra = sorted(expected - drained), sorted(drained - expected)
    return result


def _place(entry: Entry) -> tuple[str, str | None]:
    return entry["device"], entry.get("component") or None


def _owner(faults: list[Entry], finding: Entry) -> int | None:
    """The fault that a finding is about. One of a whole device takes any component, such as a fan, but no link."""
    for index, fault in enumerate(faults):
        places = [fault, fault["peer"], *fault.get("also", ()), *fault.get("affected", ())]
        if _place(finding) in [_place(place) for place in places if place]:
            return index
    for index, fault in enumerate(faults):
        if _place(fault) == (finding["device"], None) and not finding.get("peer"):
            return index
    return None


def _is_right(fault: Entry, finding: Entry) -> bool:
    """Blaming the module for a dirty fibre is as wrong as blaming the far module."""
    if fault["component"] is None:
        return True
    right = [fault, *fault.get("also", ()), *([fault["peer"]] if fault["either_end"] else [])]
    return _place(finding) in map(_place, right) and finding["suspect"] == fault["suspect"]
