"""A report and its view, indexed: what is known of a device or a port, and which findings lie on a link."""

from __future__ import annotations

from collections import defaultdict
from typing import Optional

from .table import Reader, Record, Tone, Toned

_End = tuple[str, Optional[str]]
_NO_VIEW: Record = {key: [] for key in ("hosts", "npus", "bmcs", "switches", "links", "limits")}
_LINK_PARTS = ("optical_module", "fibre", "cable", "adapter")


class Fabric:
    def __init__(self, report: Record, view: Record | None) -> None:
        self.report, self.view, self.has_view = report, view or _NO_VIEW, view is not None
        self.reader = Reader(report)
        self.findings: dict[str, Record] = {finding["id"]: finding for finding in report["findings"]}
        roots = (finding["id"] for finding in report["findings"] if not finding["caused_by"])
        self._numbers = {root: number for number, root in enumerate(roots, 1)}
        self.devices = self._devices()
        self.npus: dict[_End, Record] = {end_of(npu): npu for npu in self.view["npus"]}
        self.ports: dict[_End, Record] = {
            end_of(port): port for link in self.view["links"] for port in ends_of(link) if port["kind"] != "xpu"
        }
        self._on_ends = self._place_findings()

    def device(self, name: str) -> Record:
        return self.devices.get(name, {})

    def root_of(self, finding: Record) -> Record:
        seen = {finding["id"]}
        while (cause := finding["caused_by"]) in self.findings and cause not in seen:
            seen.add(cause)
            finding = self.findings[cause]
        return finding

    def number(self, finding: Record) -> int | None:
        """A root cause and its effects have one number on all sheets."""
        return self._numbers.get(self.root_of(finding)["id"])

    def severity(self, finding: Record) -> Toned:
        severity = self.reader.toned("severities", finding["severity"])
        return Toned(severity.value, Tone.MUTED) if finding["waived"] else severity

    def findings_on(self, link: Record) -> list[Record]:
        fixed = link["layer"] == "xpu_l1"
        found = {one["id"]: one for port in ends_of(link) for one in self._on_ends.get((fixed, end_of(port)), ())}
        return list(found.values())

    def _devices(self) -> dict[str, Record]:
        """An old report has no view, and a job's hosts are only in its coverage."""
        devices: dict[str, Record] = defaultdict(dict)
        for kind, key in (("host", "hosts"), ("bmc", "bmcs"), ("switch", "switches")):
            for device in self.view[key]:
                own_name = device.get("hostname") or device.get("sysname")
                devices[device["name"]].update(device, kind=kind, own_name=own_name)
        for entry in (*self.report["hosts"], *self.report.get("devices", ())):
            devices[entry["device"]].update({key: value for key, value in entry.items() if value is not None})
        for entry in self.report["coverage"]:
            devices[entry["device"]].update(kind=entry["kind"], status=entry["status"])
        return dict(devices)

    def _place_findings(self) -> dict[tuple[bool, _End], list[Record]]:
        """`NPU 3` names the end of a RoCE link and of seven fixed ones, so the key tells the two kinds apart."""
        l1_ports = {end_of(link["b"]) for link in self.view["links"] if link["layer"] == "xpu_l1" and link["b"]}
        placed: dict[tuple[bool, _End], list[Record]] = defaultdict(list)
        for finding in self.report["findings"]:
            ends = [end_of(place) for place in (finding, finding["peer"]) if place]
            on_l1 = [end for end in ends if end in l1_ports]
            fixed = bool(on_l1) or finding["rule"].startswith("hccs.")
            of_link = finding["category"] == "network" or (finding["part"] or {}).get("kind") in _LINK_PARTS
            for end in on_l1 or ends:
                if fixed or of_link or self.device(end[0]).get("kind") == "switch":
                    placed[fixed, end].append(finding)
        return placed


def end_of(place: Record) -> _End:
    return place["device"], place["component"]


def ends_of(link: Record) -> list[Record]:
    return [link["a"], link["b"]] if link["b"] else [link["a"]]


def is_fault(finding: Record) -> bool:
    return finding["severity"] != "info" and not finding["waived"]
