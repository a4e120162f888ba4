"""What the lines of one process say: who it is, its settings, and how it failed."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ..times import line_time
from . import shapes
from .model import WAITS, Line, Membership, Process, Sign, seconds

_SAME_RECORD = 2.0
_LOCATED = dict(shapes.ANY_LEVEL)["located"]


def _number(text: str | None) -> int | None:
    return int(text) if text and text not in shapes.NOT_VALUES and re.fullmatch(r"[0-9]{1,10}", text) else None


def _either(first: int | None, second: int | None) -> int | None:
    return second if first is None else first


def _sign(kind: str, match: re.Match[str], line: Line) -> Sign:
    parts = match.groupdict()
    address = (parts.get("address") or "").partition("%")[0]
    return Sign(
        kind,
        line,
        far_rank=_number(parts.get("rank")),
        far_address=None if address in shapes.NOT_VALUES else address,
        far_device=_number(parts.get("device")),
        tag=parts.get("tag") or "",
    )


def located(line: Line) -> Sign | None:
    """A `Cluster Exception Location` report. It is printed at the timeout, long after the news arrived."""
    match = _LOCATED.search(line.text)
    if not match:
        return None
    arrival = shapes.ARRIVAL.search(line.text)
    if arrival and (time := line_time(arrival[1])) and 0 < line.time - seconds(time) < 6 * 3600:
        line = line._replace(time=seconds(time))
    exception = line.text.partition("Possible Reason")[0]
    return _sign("stuck" if "Stuck Occurred" in exception or "cqe Occurred" in exception else "lost", match, line)


class ProcessReader:
    def __init__(self, process: Process) -> None:
        self.process = process
        self.task: Sign | None = None
        self.announced: tuple[str, int] | None = None
        self.failed_rendezvous: str | None = None
        self.forgiven: float | None = None
        self.hinted_device: int | None = None
        self.fused_fault = False

    def read(self, records: Iterable[tuple[Line, bool]]) -> None:
        for line, is_error in records:
            if shapes.FORGIVEN in line.text and shapes.NOT_FORGIVEN not in line.text:
                self.forgiven = max(line.time, self.forgiven or 0.0)
                continue
            if shapes.IDENTITY.search(line.text):
                self._identity(line)
            if self._any_level(line):
                continue
            if is_error:
                self._error(line)
            else:
                for name, value in shapes.SETTING.findall(line.text):
                    self.process.settings[shapes.SETTING_NAMES.get(name, name)] = (int(value), line)
            if self.hinted_device is None and (hint := shapes.LOGICAL_IN_ERROR.search(line.text)):
                self.hinted_device = int(hint[1])
        self._finish()

    def _identity(self, line: Line) -> None:
        process, text = self.process, line.text
        fields: dict[str, str] = {}
        for key, value in shapes.FIELD.findall(text):
            if value not in shapes.NOT_VALUES:
                fields.setdefault(key.lower(), value)
        found = {key: next((fields[n] for n in names if n in fields), "") for key, names in shapes.FIELDS.items()}
        physical = _number(found["physical"])
        if "[Vnic]" in text and "ip" in fields and physical is not None:
            process.virtual[fields["ip"]] = physical
        process.physical = _either(process.physical, physical)
        if physical in (None, process.physical):
            process.logical = _either(process.logical, _number(found["logical"]))
            names = ("deviceip", "eid", "ip") if "[Nic]" in text else ("deviceip", "eid")
            process.addresses.update(fields[name] for name in names if name in fields)
        process.server = process.server or found["server"].partition("%")[0]
        name = fields.get("identifier", shapes.WORLD)
        self._clock(name, line)
        self._membership(name, _number(found["rank"]), _number(found["size"]), fields, line)

    def _clock(self, name: str, line: Line) -> None:
        process = self.process
        unique = shapes.UNIQUE_NAME.search(name)
        if (epoch := unique or shapes.OWN_EPOCH.search(line.text)) and " failed" not in line.text:
            lead = line.time - int(epoch[1])
            process.lead = lead if process.lead is None else min(lead, process.lead)
        if "HcclGetRootInfo success" in line.text:
            process.owns.add(name)
        elif unique and "HcclCommInit" in line.text and " success" in line.text:
            process.joined.setdefault(name, line.time)

    def _membership(self, name: str, rank: int | None, size: int | None, fields: dict[str, str], line: Line) -> None:
        if "Communicator Key Info" in line.text and size:
            self.announced = (name, size)
        elif "LocalRank Key Info" in line.text and self.announced:
            name, size = self.announced
        if shapes.INIT_FAILED.search(line.text):
            self.failed_rendezvous = self.failed_rendezvous or name
        if rank is None or not size or not rank < size <= 1 << 20:
            return
        origin = f"{fields['host ip']}:{fields.get('port')}" if "host ip" in fields else fields.get("ranktablepath", "")
        known = self.process.groups.get(name)
        if known is None or "SetupAgent" in line.text:
            self.process.groups[name] = Membership(rank, size, line, known.origin if known else origin)

    def _any_level(self, line: Line) -> bool:
        for kind, shape in shapes.ANY_LEVEL:
            if match := shape.search(line.text):
                sign = (kind == "located" and located(line)) or _sign(kind, match, line)
                if kind == "retry_limit" and (far := shapes.RETRY_FAR_END.search(line.text)):
                    sign.far_address = far[1] or far[2] or far[3]
                self.process.signs.append(sign)
                return True
        return False

    def _error(self, line: Line) -> None:
        text, process = line.text, self.process
        if part := shapes.TASK.search(text):
            self._task(part[1], line)
            return
        if shapes.AICPU_DETAIL in text and self.task and (group := shapes.TASK_GROUP.search(text)):
            self.task.communicator = self.task.communicator or group[1]
            return
        if process.physical is None and (physical := shapes.PHYSICAL_IN_ERROR.search(text)):
            process.physical = int(physical[1])
        for kind, shape in shapes.ERRORS:
            if match := shape.search(text):
                sign = _sign(kind, match, line)
                if kind == "connected":
                    sign.ranks = [int(rank) for rank in shapes.CONNECTED_RANK.findall(text, match.end())]
                elif kind == "aicpu":
                    self.task = sign
                process.signs.append(sign)
                return
        self.fused_fault = self.fused_fault or bool(shapes.FUSED_TASK_FAULT.search(text))
        process.signs.append(Sign("error", line))

    def _task(self, part: str, line: Line) -> None:
        """A failed task is told over several lines, and only some of them show that it was a wait."""
        text, task = line.text, self.task
        if (
            task is None
            or part in ("base", "op")
            or task.line.log is not line.log
            or abs(line.time - task.line.time) > _SAME_RECORD
        ):
            task = self.task = Sign("task", line)
            self.process.signs.append(task)
        if kind := shapes.TASK_TYPE.search(text):
            task.kind = "notify" if "wait" in kind[1].lower() else "error"
        elif task.kind == "task" and ("[Timeout]" in text or "notify id" in text):
            task.kind = "notify"
        if tag := shapes.TASK_TAG.search(text):
            task.tag = task.tag or tag[1]
        if position := shapes.TASK_POSITION.search(text):
            task.position = _either(task.position, int(position[1]))
        if part == "groupRank" and (group := shapes.TASK_GROUP.search(text)):
            task.communicator = group[1]
        if (far := shapes.TASK_FAR_END.search(text)) and task.far_rank is None:
            task.far_rank, task.local, task.far_line = _number(far[1]), far[1] == "local", line

    def _finish(self) -> None:
        process = self.process
        process.logical = _either(process.logical, self.hinted_device)
        for log in process.logs:
            if process.logical is None and (tail := shapes.FOLDER_TAIL.search(log.path)):
                process.logical = _number(tail[1])
        timed_out = any(sign.kind == "task_timeout" for sign in process.signs)
        newest = max(process.groups, key=lambda name: process.groups[name].line.time, default=None)
        for sign in process.signs:
            if sign.kind == "task" or (sign.kind == "notify" and self.fused_fault and not timed_out):
                sign.kind = "notify" if timed_out and not self.fused_fault else "error"
            if sign.kind in ("rendezvous", "connected"):
                sign.communicator = self.failed_rendezvous or newest
            elif sign.kind in WAITS and not sign.communicator:
                sign.communicator = self._named_in(sign.line.text if sign.kind == "transport" else sign.tag)
        if self.forgiven is not None:
            process.forgiven = self.forgiven
            process.signs = [sign for sign in process.signs if sign.line.time > self.forgiven or sign.kind == "tls"]

    def _named_in(self, text: str) -> str | None:
        named = (name for name in self.process.groups if name in text and not text.partition(name)[2][:1].isdigit())
        return max(named, key=len, default=self.process.world)
