"""Test output of many hosts in one file, as pdsh, clush, dshbak, pssh, Ansible or a loop with headings leave it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ..parsers import KINDS, identify, recognise
from ..parsers.source import is_rule
from .dmi_blocks import GUESSED, split_results
from .dmi_hosts import host_in
from .terminal_logs import Section

_MAY_HOLD_TESTS = re.compile(r"ascend-dmi|Execute Times|execute_times|Summary:|DiagnosisItems|data_size|Bandwidth\(")
_SENT_TO_MANY = re.compile(r"\b(?:pdsh|pssh|clush|ansible|ssh)\b.*ascend-dmi")
_PREFIXED = re.compile(r"(?:pdsh@\S+: |clush: )?\s*([\w.-]{1,64}):(?: |$)")
_REPORTED = re.compile(
    r"(?P<ansible>[\w.-]+) \| (?:CHANGED|SUCCESS|FAILED|UNREACHABLE)\b.*"
    r"|\[\d+\] [\d:]+ \[(?:SUCCESS|FAILURE)\] (?:\S+@)?(?P<pssh>[\w.-]+).*"
)
_GATHERED = re.compile(r"([\w.,\[\]-]+)(?: \(\d+\))?")
_BANNER = re.compile(r"[=#*>\[ -]{0,80}(?:(?i:host|node|server) ?[: ] ?)?(?P<name>\w[\w./-]{0,120}?)[=#*<\]: -]*")
_RANGE = re.compile(r"([\w.-]+)(?:\[([\d,-]+)\]([\w.-]*))?")
_NO_RESULT = KINDS["dmi.unknown"].example + GUESSED
_LONGEST_HEADING = 300
_MOST_HOSTS = 4096
_MOST_PADDING = 5_000_000


def split_hosts(sections: list[Section]) -> list[Section]:
    """Give each host its own results. Sections that name no host, or hold no test, stay as they are."""
    if not any(_MAY_HOLD_TESTS.search("\n".join([section.command, *section.lines])) for section in sections):
        return sections
    found: list[Section] = []
    heading: str | None = None
    for section, following in zip(sections, [*sections[1:], None]):
        lead, parts = _by_prefix(section) or _by_heading(section)
        results = [_results(part) for part in parts]
        # A script may echo its commands under the host's heading.
        is_echoed = bool(following and not following.device and "ascend-dmi" in following.command)
        may_end_in_heading = not section.command or identify(section.command) is not None
        opens_next = is_echoed and may_end_in_heading and bool(parts) and not any(parts[-1].lines)
        section = replace(section, device=section.device or heading)
        if not (any(results) or opens_next or _SENT_TO_MANY.search(section.command)):
            found.append(section)
            continue
        heading = parts[-1].device if opens_next else None
        found += [replace(section, lines=lead)] if any(lead) or not parts or opens_next else []
        for part, own in zip(parts[: -1 if opens_next else None], results):
            found += own or [replace(part, command=_NO_RESULT)]
    return found


def _results(part: Section) -> list[Section]:
    command = recognise("\n".join(part.lines)) if any(part.lines) else None
    return split_results(part) if command and command.is_toolbox else []


def _by_prefix(section: Section) -> tuple[list[str], list[Section]] | None:
    """The lines of different hosts may be mixed. Blanks stand for those of the others, so that numbers hold."""
    own: dict[str, dict[int, str]] = defaultdict(dict)
    for at, line in enumerate(section.lines):
        if match := _PREFIXED.match(line):
            own[match[1]][at] = line[match.end() :]
    written = sum(bool(line.strip()) for line in section.lines)
    if sum(map(len, own.values())) <= 0.9 * written or len(own) > _MOST_HOSTS:
        return None
    # A shell's complaint starts with a name and a colon too.
    if len(own) == 1 and written < 3:
        return None
    pads = len(own) * len(section.lines) <= _MOST_PADDING
    parts = []
    for host, lines in own.items():
        numbers = range(min(lines), max(lines) + 1) if pads else list(lines)
        kept = [lines.get(at, "") for at in numbers]
        parts.append(replace(section, device=host, first_line=section.first_line + min(lines), lines=kept))
    return [], parts


def _by_heading(section: Section) -> tuple[list[str], list[Section]]:
    lines = section.lines
    headings = list(_headings(lines))
    stops = [*(start for start, _, _ in headings), len(lines)]
    parts = [
        replace(section, device=host, first_line=section.first_line + body, lines=lines[body:stop])
        for (_, body, hosts), stop in zip(headings, stops[1:])
        for host in hosts
    ]
    return (lines[: stops[0]], parts) if len(parts) <= _MOST_HOSTS * 16 else (lines, [])


def _headings(lines: list[str]) -> Iterator[tuple[int, int, list[str]]]:
    """Where each heading starts, where its body does, and its hosts."""
    for at, line in enumerate(lines):
        if not 0 < len(line) < _LONGEST_HEADING or line[0].isspace():
            continue
        text = line.strip()
        is_framed = 0 < at < len(lines) - 1 and is_rule(lines[at - 1]) and lines[at - 1] == lines[at + 1]
        if match := _REPORTED.fullmatch(text):
            yield at, at + 1, [match["ansible"] or match["pssh"]]
        elif is_framed and re.search(r"\d", text) and (match := _GATHERED.fullmatch(text)):
            yield at - 1, at + 2, _expand(match[1])
        elif (match := _BANNER.fullmatch(text)) and (host := host_in(match["name"], {})):
            yield at, at + 1, [host]


def _expand(hosts: str) -> list[str]:
    """`node-[01-03,07],spare` as single names."""
    names = []
    for start, ranges, end in _RANGE.findall(hosts):
        spans = re.findall(r"(\d{1,6})(?:-(\d{1,6}))?", ranges)
        names += [] if spans else [start]
        for first, last in spans:
            numbers = range(int(first), int(last or first) + 1)[:_MOST_HOSTS]
            names += [f"{start}{number:0{len(first)}}{end}" for number in numbers]
    return names[:_MOST_HOSTS]
