"""Saved command output: one command's text, or a terminal log of several."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..evidence.records import Capture, Device, DeviceKind, Problem, Visit
from ..parsers import KINDS, Command, ParseError, identify, parse, recognise, shapes
from ..text import clean_terminal
from .terminal_logs import Section, split_log, turn_starts

_DEVICE_KINDS: dict[str, DeviceKind] = {"host": "host", "bmc": "bmc", "switch": "switch"}
_LOOPED_TOOL = re.compile(r"^for .*?((?:hccn_tool|npu-smi)[^;]*)")
# The vendor's scripts save a host's state twice, around a job.
_SNAPSHOT = re.compile(r"[-_. ]?(?:npu_info_)?(?P<when>before|after)$", re.IGNORECASE)
_REPEATS_ITS_FIRST_LINE = ("hccn.conf", "hccn.ping", "hccn.stat_history", "hccn.link_stat", "hccn.dev_info")


@dataclass
class _Part:
    """What one file holds of one device."""

    file: PurePosixPath
    kind: DeviceKind
    name: str | None
    captures: list[Capture]
    bare: bool = False
    """One command's text, with no command line."""


class SavedFiles:
    """Gathers files, then decides which of them speak of one device."""

    def __init__(self) -> None:
        self._parts: list[_Part] = []

    def add(self, text: str, file: str) -> bool:
        """Return whether the text holds output of a known command."""
        parts = _read_parts(text, file)
        self._parts += parts
        return bool(parts)

    def visits(self, default_name: str | None = None) -> list[Visit]:
        """Files are kept apart unless they name the same device, since a healthy one could hide another's fault."""
        devices: dict[tuple[str, DeviceKind, str], list[Capture]] = defaultdict(list)
        folders = _folders_of_one_device(self._parts)
        for part in sorted(self._parts, key=_in_time_order):
            if part.name or default_name:
                key = (part.name or default_name or "", part.kind, "")
            elif part.bare and (part.file.parent, part.kind) in folders:
                key = (part.file.parent.name, part.kind, str(part.file.parent))
            else:
                stem = _SNAPSHOT.sub("", part.file.stem)
                key = (stem or part.file.parent.name or part.file.stem, part.kind, str(part.file.parent / stem))
                key = key if _SNAPSHOT.search(part.file.stem) else (*key[:2], str(part.file))
            devices[key] += part.captures
        uses = Counter(name for name, _, _ in devices)
        paths = Counter(path or name for name, _, path in devices)
        visits = []
        for (name, kind, path), captures in devices.items():
            unique = name if uses[name] == 1 else path or name
            unique += f" ({kind})" if uses[name] > 1 and paths[path or name] > 1 else ""
            visits.append(Visit(Device(unique, kind), None, captures))
        return visits


def read_saved(text: str, file: str, device: str) -> list[Visit]:
    """Read one text. `device` names whatever its prompts do not."""
    files = SavedFiles()
    files.add(text, file)
    return files.visits(device)


def visits_of(captures: list[Capture], device: str) -> list[Visit]:
    """Make visits of outputs whose commands are given. An unknown command is an error."""
    by_kind: dict[DeviceKind, list[Capture]] = defaultdict(list)
    for capture in captures:
        command = identify(capture.command)
        if command is None:
            parse(capture.command, capture.output)  # Raises the error that names the command.
        else:
            by_kind[_DEVICE_KINDS[command.device_kind]].append(replace(capture, complete=False))
    return [
        Visit(Device(device if len(by_kind) == 1 else f"{device} ({kind})", kind), None, own)
        for kind, own in by_kind.items()
    ]


def _read_parts(text: str, file: str) -> list[_Part]:
    path = PurePosixPath(file.replace("\\", "/"))
    preamble, sections = split_log(clean_terminal(text))
    parts: dict[tuple[DeviceKind, str | None], _Part] = {}
    bare = not any(identify(section.command) for section in sections)
    # Text above the first command line may be the output of one that scrolled away.
    recognised = recognise("\n".join(preamble)) if any(preamble) else None
    if recognised:
        sections.insert(0, Section(_spelling(recognised), None, 1, preamble))
    for section in sections:
        found = _capture(section, file)
        if found:
            kind = _DEVICE_KINDS[found[0].device_kind]
            parts.setdefault((kind, section.device), _Part(path, kind, section.device, [], bare)).captures += [found[1]]
    for part in parts.values():
        named = {other.name for other in parts.values() if other.kind == part.kind and other.name}
        part.name = part.name or _own_name(part) or (named.pop() if len(named) == 1 else None)
    return list(parts.values())


def _capture(section: Section, file: str) -> tuple[Command, Capture] | None:
    looped = _LOOPED_TOOL.match(section.command)
    typed = re.sub(r'"?\$\{?\w+\}?"?', "0", looped[1]) if looped else section.command
    command = identify(typed)
    output = "\n".join(section.lines)
    if command is None or (command.filtered and not output.strip()):
        return None
    per_chip = command.kind.startswith("hccn.") and command.kind not in _REPEATS_ITS_FIRST_LINE and "|" not in output
    several = bool(looped) or (per_chip and not command.filtered and len(turn_starts(section.lines)) > 1)
    problem = Problem.SEVERAL_CHIPS if several else None
    capture = Capture(
        typed, output, problem=problem, file=file, first_line=section.first_line, complete=section.complete
    )
    return command, capture


def _spelling(command: Command) -> str:
    return KINDS[command.kind].example


def _own_name(part: _Part) -> str | None:
    for capture in part.captures:
        command = identify(capture.command)
        if command and command.kind in ("host.hostname", "vrp.configuration", "vrp.logbuffer", "vrp.trapbuffer"):
            try:
                parsed = parse(command, capture.output)
            except ParseError:
                continue
            if isinstance(parsed, shapes.Log):
                names = {message.host for message in parsed.messages if message.host}
                name = names.pop() if len(names) == 1 else None
            else:
                name = getattr(parsed, "hostname", None) or getattr(parsed, "sysname", None)
            if name:
                return str(name)
    return None


def _in_time_order(part: _Part) -> tuple[bool, str]:
    snapshot = _SNAPSHOT.search(part.file.stem)
    return bool(snapshot and snapshot["when"].lower() == "after"), str(part.file)


def _folders_of_one_device(parts: list[_Part]) -> set[tuple[PurePosixPath, DeviceKind]]:
    """A folder with a file per command is one device's. One that holds a log, or any command twice, is not."""
    commands: dict[tuple[PurePosixPath, DeviceKind], list[str]] = defaultdict(list)
    for part in parts:
        if part.bare and not part.name and part.file.parent.name.strip("."):
            commands[part.file.parent, part.kind] += [capture.command for capture in part.captures]
    mixed = {(part.file.parent, part.kind) for part in parts if not part.bare}
    return {folder for folder, found in commands.items() if len(found) == len(set(found)) > 1} - mixed
