"""The tables of what was found, what has changed, and what was checked."""

from __future__ import annotations

from collections.abc import Iterator

from ..wording import place_of
from .fabric import Fabric, end_of
from .table import Reader, Record, Table, Tone, Toned, layout_of

_FINDINGS = layout_of(
    "number severity root_cause device component summary advice suspect part serial room rack peer_device "
    "peer_component codes kind own_name address device_serial server card chip optical_id nic nic_port "
    "category stale change since waiver rule id caused_by evidence",
    summary=56,
    advice=56,
)
_CHANGES = layout_of("change device component severity summary since part serial count waiver rule", summary=70)
_COVERAGE = layout_of(
    "device kind coverage reason fix address device_serial room rack origin collected detail gaps", reason=44, fix=44
)


def findings_table(fabric: Fabric) -> Table:
    """Hosts, BMCs and switches share it, since a cause on one has its effects on another."""
    records = (_finding(finding, fabric) for finding in fabric.report["findings"])
    return fabric.reader.table("findings", _FINDINGS, records, frozen=5)


def _finding(finding: Record, fabric: Fabric) -> Record:
    say, device = fabric.reader.say, fabric.device(finding["device"])
    peer = finding["peer"] or {}
    return {
        **finding,
        **finding["location"],
        **_position(finding, fabric),
        **_part_and_waiver(finding, fabric.reader),
        "number": fabric.number(finding),
        "severity": fabric.severity(finding),
        "root_cause": say("answers", "is_effect" if finding["caused_by"] else "is_root"),
        "suspect": say("suspects", finding["suspect"]),
        "peer_device": peer.get("device"),
        "peer_component": peer.get("component"),
        "codes": " ".join(finding["codes"]),
        "kind": device.get("kind") and say("kinds", device["kind"]),
        "own_name": device.get("own_name"),
        "address": device.get("address"),
        "device_serial": device.get("serial"),
        "category": say("categories", finding["category"]),
        "stale": say("answers", "is_stale") if finding["stale"] else None,
        "change": finding["change"] and say("changes", finding["change"]),
        "evidence": " | ".join(
            f"{quote['device']} [{quote['source']}:{quote['line']}] {quote['text']}" for quote in finding["evidence"]
        ),
    }


def _position(finding: Record, fabric: Fabric) -> Record:
    """Which server, chip, module or NIC it is. A BMC speaks of its server's."""
    device, component = fabric.device(finding["device"]), finding["component"] or ""
    server = finding["device"] if device.get("kind") == "host" else device.get("host")
    port = fabric.ports.get(end_of(finding), {})
    position = {"server": server, "optical_id": (port.get("module") or {}).get("optical_id")}
    words = component.split()
    if port.get("kind") == "nic":
        nic, _, number = component.partition(" port ")
        position.update(nic=nic, nic_port=int(number) if number.isdecimal() else number)
    elif len(words) > 1 and words[0] == "NPU" and words[1].isdecimal():
        npu = fabric.npus.get((server or "", f"NPU {words[1]}"), {})
        position.update(chip=int(words[1]), card=npu.get("card", port.get("xpu")))
    return position


def _part_and_waiver(finding: Record, reader: Reader) -> Record:
    part, waiver = finding["part"] or {}, finding.get("waiver")
    return {
        "part": reader.say("parts", part["kind"]) if part else None,
        "serial": part.get("serial"),
        "since": reader.time(finding.get("since")),
        "waiver": waiver and f"{reader.say('waivers', waiver['status'], **waiver)}: {waiver['reason']}",
    }


def changes_table(report: Record, reader: Reader) -> Table:
    return reader.table("changes", _CHANGES, _changes(report, reader) if report.get("changes") else (), frozen=3)


def _changes(report: Record, reader: Reader) -> Iterator[Record]:
    changes, findings = report["changes"], {finding["id"]: finding for finding in report["findings"]}
    listed = {
        **{key: [findings[one] for one in changes[key]] for key in ("new", "worse")},
        "back": [findings[entry["id"]] for entry in changes["back"]],
        **{key: changes[key] for key in ("resolved", "clearing", "unchecked")},
        "ongoing": [findings[one] for one in changes["ongoing"]],
    }
    for key, entries in listed.items():
        for entry in entries:
            record = {**entry, **_part_and_waiver(entry, reader), "change": reader.toned("news", key)}
            record["waiver"] = record["waiver"] or (reader.say("link_verdicts", "waived") if entry["waived"] else None)
            yield {**record, "severity": reader.say("severities", entry["severity"])}
    for key in ("lost", "regained"):
        for entry in changes[key]:
            status = reader.say("statuses", entry["status"])
            summary = f"{status}: {entry['reason']}" if entry["reason"] else status
            yield {"change": reader.toned("news", key), "device": entry["device"], "summary": summary}
    for part in changes["offenders"]:
        episodes = part["episodes"]
        yield {
            **episodes[-1],
            "change": Toned(reader.say("news", "offenders"), Tone.WARN),
            "summary": "\n".join(f"{reader.time(one['time'])} {place_of(one)}" for one in episodes),
            "since": reader.time(episodes[0]["time"]),
            "part": reader.say("parts", part["kind"]),
            "serial": part["serial"],
            "count": part["count"],
        }
    for job in changes["congested_jobs"]:
        change = Toned(reader.say("news", "congested_jobs"), Tone.WARN)
        yield {"change": change, "summary": f"{job['name']}: {', '.join(job['times'])}", "count": job["count"]}
    for key in ("replayed", "damaged"):
        yield from ({"change": reader.toned("news", key), "summary": name} for name in changes[key])


def coverage_table(fabric: Fabric) -> Table:
    return fabric.reader.table("coverage", _COVERAGE, _coverage(fabric))


def _coverage(fabric: Fabric) -> Iterator[Record]:
    reader = fabric.reader
    for entry in fabric.report["coverage"]:
        device = fabric.device(entry["device"])
        yield {
            **device,
            **entry,
            "kind": reader.say("kinds", entry["kind"]),
            "coverage": reader.toned("statuses", entry["status"]),
            "device_serial": device.get("serial"),
            "origin": entry["origin"] and reader.say("evidence_origins", entry["origin"]),
            "collected": reader.time(entry["collected"]),
            "gaps": " | ".join(f"{gap['command']}: {reader.say('reasons', gap['problem'])}" for gap in entry["gaps"]),
        }
    for name in fabric.report["ignored"]:
        status = Toned(reader.say("statuses", "ignored"), Tone.MUTED)
        yield {"device": name, "kind": reader.say("kinds", "file"), "coverage": status}
