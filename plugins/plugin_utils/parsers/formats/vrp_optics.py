"""A switch's optical modules: `transceiver` in its plain, verbose, brief and diagnosis forms, and `optical-module`."""

from __future__ import annotations

import re

from ..ports import PORT_IN_TEXT, is_port_name, port_names
from ..shapes import Optic, Optics
from ..source import Source, is_rule
from ..values import is_blank, key_of
from .optic_builder import LANE_METRICS, OpticBuilder, metric_of

_HEADING = re.compile(r"transceiver|optical-module|diagnostic information", re.I)
_ABSENT = re.compile(r"\bis (?:absent|offline|not present)|\bno transceiver", re.I)
_MODULE_ID = re.compile(r"optical-module ?\((\d{1,6})\)", re.I)
_LIMIT = re.compile(r"(high|low)(thres|alarm|warn)")
_LANE = re.compile(r"lane ?(\d{1,2})", re.I)
_MORE_LANES = re.compile(r"\s*(?:[-+]?\d|-inf|-{1,2} ?[|(]|n/?a\b)", re.I)


def transceivers(source: Source) -> Optics | None:
    readers: dict[tuple[str | None, int | None], _Reader] = {}
    reader = None
    for at, line in source.lines:
        named = PORT_IN_TEXT.search(line) if _HEADING.search(line) else None
        is_notice = (
            named and reader and reader.in_notices and not ("information" in line.lower() or _ABSENT.search(line))
        )
        if named and not is_notice and is_port_name(named[0]):
            port, printed = port_names(named[0])
            module = _MODULE_ID.search(line)
            optic = Optic(line=at, port=port, port_printed=printed, optical_id=int(module[1]) if module else None)
            reader = readers.setdefault((port, optic.optical_id), _Reader(source, optic))
            reader.heading(at, line)
        elif re.search(r"(?i)transceiver (?:diagnostic )?information", line):
            reader = None  # a heading whose port is illegible: what follows is not the last port's
            source.unread.append(at)
        elif reader:
            reader.read(at, line)
        elif not readers and source.command.port:
            reader = readers[source.command.port, None] = _Reader(source, Optic(line=at, port=source.command.port))
            reader.read(at, line)
        elif ":" in line and metric_of(key_of(line.partition(":")[0])):
            source.unread.append(at)
    source.unread += [reader.optic.line for reader in readers.values() if not reader.understood]
    optics = [reader.finish() for reader in readers.values() if reader.understood]
    return Optics(optics=optics) if optics else None


class _Reader(OpticBuilder):
    def __init__(self, source: Source, optic: Optic) -> None:
        super().__init__(source, optic)
        self.section = ""
        self.metric: str | None = None  # the one whose lanes may go on in the next line
        self.has_no_diagnostics = False

    @property
    def in_notices(self) -> bool:
        return self.section in ("alarm", "warning")

    @property
    def understood(self) -> bool:
        return bool(self.optic.lines) or self.has_no_diagnostics

    def heading(self, at: int, line: str) -> None:
        self.section, self.metric = "", None
        if _ABSENT.search(line):
            self.put("present", False, at)
        elif "not support" in line.lower():
            self.has_no_diagnostics = True

    def finish(self) -> Optic:
        if self.optic.present is None:
            self.optic.present = True
        return super().finish()

    def read(self, at: int, line: str) -> None:
        label, colon, value = line.partition(":")
        key, value = key_of(label), value.strip()
        if is_rule(line) or key == "info":
            self.heading(at, line)
        elif colon and not value and key.endswith(("information", "monitoring")):
            self.section, self.metric = key.removesuffix("information"), None
        elif self.in_notices:
            if not is_blank(line):
                getattr(self.optic, f"{self.section}s").append(line.strip())
                self.optic.lines.setdefault(f"{self.section}s", []).append(at)
        elif not colon and _MORE_LANES.match(line):
            if self.metric in LANE_METRICS:
                self._lanes(at, line, len(getattr(self.optic, self.metric)))
        elif colon:
            self._pair(at, key, value)
        else:
            self.metric = self.spaced_row(at, line)
            if self.metric is None and metric_of(key) and not _ABSENT.search(line):
                self.source.unread.append(at)
            elif self.metric is None:
                self.heading(at, line)

    def _pair(self, at: int, key: str, value: str) -> None:
        self.metric = None
        if self.describe(at, key, value) or self.state(at, key, dict(enumerate(value.split("|")))):
            return
        metric = metric_of(key)
        if metric is None:
            return
        if limit := _LIMIT.search(key):
            kind = "warn" if "warn" in key else "alarm"
            self.limit(metric, f"{limit[1]}_{kind}", self.reading(at, value.partition("|")[0]), at)
        elif metric not in self.optic.lines or _LANE.search(key):
            self.metric = metric
            lane = _LANE.search(key)
            self._lanes(at, value, int(lane[1]) if lane else 0)

    def _lanes(self, at: int, text: str, first: int) -> None:
        values, bracket, labels = text.partition("(")
        readings = [value.strip() for value in values.split("|")]
        lanes = [int(lane) for lane in _LANE.findall(labels)] or list(range(first, first + len(readings)))
        if len(lanes) != len(readings) or not readings[-1] or (bracket and ")" not in labels):
            self.source.unread.append(at)
        for lane, value in zip(lanes, readings):
            self.measure(self.metric or "", lane, self.reading(at, value), at)
