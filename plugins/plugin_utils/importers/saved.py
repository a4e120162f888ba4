"""Saved command output: one command's text, or a terminal log of several."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ...module_utils.logscan.kinds import has_job_output
from ..common.text import clean_terminal
from ..evidence.records import Capture, Device, DeviceKind, Problem, Visit
from ..parsers import KINDS, Command, ParseError, identify, parse, recognise, shapes
from .dmi_blocks import GUESSED, split_results
from .dmi_fleet import split_hosts
from .dmi_hosts import name_hosts
from .secrets import without_secrets
from .terminal_logs import Section, split_log, turn_starts

_DEVICE_KINDS: dict[str, DeviceKind] = {"host": "host", "bmc": "bmc", "switch": "switch"}
_QUERY = re.compile(r"(?:hccn_tool|npu-smi|ipmcget) [^;&]*")
_TEST = re.compile(r"(?:ascend-dmi +-|mpi(?:run|exec) )[^;&]*")
_CRASH = re.compile(r"^.*(?:Segmentation fault|\(core dumped\)|\[ERROR\]|E[A-Z1-9]\d{4}).*$", re.MULTILINE)
_VARIABLE = re.compile(r'"?\$\{?\w+\}?"?|\{\}')
_REPEATER = re.compile(r"\b(?:for|while|xargs|pdsh|pssh|clush|ansible)\b")
_FAN_OUT = re.compile(r"\b(?:pdsh|pssh|clush|ansible)\b")
_REMOTE = re.compile(r"ssh(?: +-\w(?: +[\d/~]\S*| +\w+=\S+)?)* +(?:\S+@)?([\w.:-]+) ")
_MOST_OF_AN_ERROR = 1000
_PAGER = "---- More ----"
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
    session: int = 0
    cut: bool = False

    @property
    def has_tests(self) -> bool:
        return any(map(_is_test, self.captures))


class SavedFiles:
    """Gathers files, then names the devices in them."""

    def __init__(self) -> None:
        self._parts: list[_Part] = []
        self._others: list[_Part] = []
        self.tests: set[str] = set()
        """The files that hold output of ascend-dmi or hccl_test, and none of a job."""

    def add(self, text: str, file: str, host: str | None = None) -> bool:
        """Return whether the text holds output of a known command. `host` owns the folder that the file lies in."""
        parts = _read_parts(text, file)
        for part in parts if host else ():
            part.name = host if part.kind == "host" else part.name or f"{host} ({part.kind})"
        self._parts += parts
        if not parts:
            silence = Capture(KINDS["dmi.unknown"].example, text[:_MOST_OF_AN_ERROR], file=file)
            self._others.append(_Part(PurePosixPath(file.replace("\\", "/")), "host", host, [silence], bare=True))
        # A test that crashes prints what a job would.
        if any(part.has_tests for part in parts) and not has_job_output(_CRASH.sub("", text).encode(errors="replace")):
            self.tests.add(file)
        return bool(parts)

    def visits(self, default_name: str | None = None) -> list[Visit]:
        """One visit for each file and device, in the order of the files' names, with numbers in them counted."""
        parts = [*self._parts, *_named_like_tests(self._others, self._parts)]
        folders = _folders_of_one_device(parts)
        tested = _hosts_of_tests(parts)
        visits: dict[tuple[str, DeviceKind, str, int], Visit] = {}
        for part in sorted(parts, key=_in_time_order):
            stem = _SNAPSHOT.sub("", part.file.stem)
            if part.kind == "host" and part.file in tested:
                name = origin = tested[part.file]
            elif part.bare and (part.file.parent, part.kind) in folders:
                name, origin = part.file.parent.name, str(part.file.parent)
            elif stem != part.file.stem:
                name, origin = stem or part.file.parent.name or part.file.stem, str(part.file.parent / stem)
            else:
                name, origin = stem, str(part.file)
            name = part.name or default_name or name
            key = (name, part.kind, origin, 0 if part.name else part.session)
            visit = visits.setdefault(key, Visit(Device(name, part.kind), None))
            visit.captures += part.captures
            visit.problem = Problem.CUT_SHORT if part.cut else visit.problem
        return list(visits.values())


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
    bare = not any(identify(section.command) for section in sections)
    sections = split_hosts([Section("", None, 1, preamble), *sections])
    preamble = sections.pop(0).lines if sections and sections[0].first_line == 1 and not sections[0].command else []
    # Text above the first command line may be the output of one that scrolled away.
    recognised = recognise("\n".join(preamble)) if any(preamble) else None
    sections = [part for section in sections for part in _with_tests_named(section)]
    if recognised and recognised.is_toolbox:
        sections[:0] = split_results(Section("", None, 1, preamble))
    elif recognised:
        sections.insert(0, Section(_spelling(recognised, path), None, 1, preamble))
    pagers = {number for number, line in enumerate(text.split("\n"), 1) if _PAGER in line}
    parts: dict[tuple[DeviceKind, str | None, int], _Part] = {}
    renamed = 0
    for section in sections:
        found = _capture(section, file)
        if found is None:
            continue
        command, capture, device = found
        kind = _DEVICE_KINDS[command.device_kind]
        renamed += command.kind == "host.hostname" and any(
            earlier.command == capture.command and earlier.output.split() != capture.output.split()
            for part in parts.values()
            for earlier in part.captures
        )
        session = 0 if device else section.session + renamed
        part = parts.setdefault((kind, device, session), _Part(path, kind, device, [], bare, session))
        part.captures.append(capture)
        part.cut = part.cut or _ends_at_pager(section, pagers)
    for part in parts.values():
        part.name = part.name or _own_name(part)
    return list(parts.values())


def _with_tests_named(section: Section) -> list[Section]:
    """A test may be run after `source`, through ssh, in a loop or by a script. Its output then has to tell which."""
    typed, command = section.command, identify(section.command)
    if command and (not command.is_toolbox or typed.endswith(GUESSED)):
        return [section]
    tests = [test.strip("'\" ") for test in _TEST.findall(typed)]
    if (tests or command) and ">" in typed and not any(section.lines):
        return []
    is_repeated = bool(_REPEATER.search(typed)) or (len(tests) > 1) or bool(re.search(r"-d\w? +\W?\$", typed))
    if command and command.kind != "dmi.unknown" and " " in typed and not is_repeated:
        return [section]
    remote = _REMOTE.match(typed)
    section = replace(section, device=remote[1]) if remote and not is_repeated else section
    alone = identify(tests[0]) if tests and not is_repeated and not _QUERY.search(typed) else None
    if alone and alone.kind != "dmi.unknown":
        return [replace(section, command=tests[0])]
    found = split_results(section) if any(section.lines) else []
    if found and (_FAN_OUT.search(typed) or (is_repeated and "ssh " in typed)):
        # The results are those of several hosts, and must not be taken for retests of one.
        return [replace(one, device=f"{section.device or 'host'} ({at})") for at, one in enumerate(found, 1)]
    if not found and is_repeated and tests and any(section.lines):
        return [replace(section, command=KINDS["dmi.unknown"].example)]
    return found or ([] if command else [section])


def _is_test(capture: Capture) -> bool:
    command = identify(capture.command)
    return command is not None and command.is_toolbox


def _named_like_tests(others: list[_Part], parts: list[_Part]) -> list[_Part]:
    """An empty node-02/hbm.txt beside a result in node-01/hbm.txt is a test that gave none."""

    def pattern(part: _Part) -> str:
        return re.sub(r"\d+", "0", str(part.file))

    patterns = {pattern(part) for part in parts if part.has_tests}
    return [part for part in others if pattern(part) in patterns]


def _hosts_of_tests(parts: list[_Part]) -> dict[PurePosixPath, str]:
    """The host of each nameless file in a folder that holds test results."""
    folders = {part.file.parent for part in parts if part.has_tests}
    commands: dict[PurePosixPath, list[str]] = defaultdict(list)
    named: dict[PurePosixPath, set[str]] = defaultdict(set)
    for part in parts:
        if part.kind == "host" and part.name:
            named[part.file.parent].add(part.name)
        elif part.kind == "host" and part.file.parent in folders:
            commands[part.file] += [capture.command for capture in part.captures]
    return name_hosts(commands, named)


def _ends_at_pager(section: Section, pagers: set[int]) -> bool:
    """The user left the pager, or the file ends at it."""
    last = max((at for at, line in enumerate(section.lines) if line.strip()), default=-1)
    return any(section.first_line + at in pagers for at in range(last + 1, len(section.lines) + 1))


def _capture(section: Section, file: str) -> tuple[Command, Capture, str | None] | None:
    """The query, its output, and the device that ran it."""
    typed, device, several = section.command, section.device, False
    if identify(typed) is None or "$" in typed:
        # The query may be wrapped in watch, ssh or docker, follow cd, or be one of several on the line.
        queries = [query for text in _QUERY.findall(typed) if identify(query := _VARIABLE.sub("0", text).strip("'\" "))]
        if not queries:
            return None
        several = len(queries) > 1 or bool(_VARIABLE.search(typed) or _REPEATER.search(typed))
        remote = _REMOTE.match(typed)
        typed, device = queries[0], remote[1] if remote else device
    command, output = identify(typed), "\n".join(section.lines)
    if command is None or (command.filtered and not output.strip()):
        return None
    if command.device_kind == "switch":
        output = "\n".join(without_secrets(command.kind, section.lines))
    per_chip = command.kind.startswith("hccn.") and command.kind not in _REPEATS_ITS_FIRST_LINE and "|" not in output
    several = several or (per_chip and not command.filtered and len(turn_starts(section.lines)) > 1)
    problem = Problem.SEVERAL_CHIPS if several else None
    capture = Capture(
        typed, output, problem=problem, file=file, first_line=section.first_line, complete=section.complete
    )
    return command, capture, device


def _spelling(command: Command, path: PurePosixPath) -> str:
    """Each port's counters have a file of their own, whose name tells them apart."""
    own = f"cat {path.name}"
    is_counters = command.kind == "hccn.stat_history" and identify(own) is not None
    return own if is_counters else KINDS[command.kind].example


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


def _in_time_order(part: _Part) -> tuple[bool, list[str]]:
    snapshot = _SNAPSHOT.search(part.file.stem)
    return bool(snapshot and snapshot["when"].lower() == "after"), [
        word.zfill(20) if word.isdecimal() else word for word in re.split(r"(\d+)", str(part.file))
    ]


def _folders_of_one_device(parts: list[_Part]) -> set[tuple[PurePosixPath, DeviceKind]]:
    """A folder with a file per command is one device's. One that holds a log, or any command twice, is not."""
    commands: dict[tuple[PurePosixPath, DeviceKind], list[str]] = defaultdict(list)
    for part in parts:
        if part.bare and not part.name and part.file.parent.name.strip("."):
            commands[part.file.parent, part.kind] += [capture.command for capture in part.captures]
    mixed = {(part.file.parent, part.kind) for part in parts if not part.bare}
    return {folder for folder, found in commands.items() if len(found) == len(set(found)) > 1} - mixed
