"""Splitting a terminal log into its commands and their output."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from ..parsers import identify

_STAMP = re.compile(r"^\[?(?:\d{4}[-/]\d\d[-/]\d\d[ T_])?\d\d:\d\d:\d\d(?:[.:]\d{1,6})?\]?:? ?", re.MULTILINE)
_SHELL_PROMPT = re.compile(
    r"(?:\([\w.-]+\) )?(?:\[[\w.$-]+@(?P<bracketed>[\w.-]+)[^\]]{0,200}\]|[\w.$-]+@(?P<plain>[\w.-]+)(?::[^#$]{0,200})?"
    r"|(?P<suse>[A-Za-z][\w.-]*):[~/][^#$]{0,200} |-?(?:ba)?sh-[\d.]+) ?[#$](?: |$)"
)
_BMC_PROMPT = re.compile(r"\w{0,10}BMC:/[^>]{0,40}->", re.IGNORECASE)
_SWITCH_PROMPT = re.compile(r"(?:HRP_[A-Z])?(?:<(?P<user>[^<>]{1,246})>|\[[~*]?(?P<system>[^\[\]]{1,300})\])")
_BARE_PROMPT = re.compile(r"(?:[$#>+]|={2,6}>) +")
_LOOP = re.compile(
    r"for (?P<name>\w+) in (?:\{(?P<first>\d\d?)\.\.(?P<last>\d\d?)\}"
    r"|(?:\$\(|`)seq (?P<seq_first>\d\d?) (?P<seq_last>\d\d?)[)`]|(?P<list>[\d ]+?))"
    r" ?; ?do (?P<echo>echo [^;]*; ?)?(?P<body>[^;]+); ?done"
)
_LONGEST_COMMAND = 1000
_TOOLS = re.compile(
    r"(?:sudo +)?(?:/[\w./-]+/)?"
    r"(?:cat +/|pip3? +list|npu-smi +[a-z]|(?:hccn_tool|ascend-dmi|ipmc[gs]et) +-|display +[a-z]|for \w+ in .*; ?do )"
)
"""Without a prompt, only these and the known commands are taken for command lines."""
_FACTORY_NAMES = ("localhost", "localhost.localdomain", "huawei", "ubuntu", "debian", "openeuler", "euleros", "kylin")
_HOP = re.compile(
    r"exit|logout|(?:ssh|s?telnet)(?: +-\w(?: +[\d/~]\S*| +\w+=\S+)?)* +(?:\S+@)?(?P<target>[\w.:-]+)(?: +-p ?\d+)?"
)
_ANY_PROMPT = re.compile(
    r"[^|]{0,80}?[%$#>➜❯][^|]{0,40}? (?=(?:sudo +)?\S*(?:hccn_tool|npu-smi|ipmcget|ascend-dmi|mpirun) )"
)
_PROMPT_SIGN = re.compile(r"[]%$#>➜❯]")
_FIRST_WORD = re.compile(r"[/+]|dis", re.IGNORECASE)
"""A line with neither of these is a command only if it starts with a small letter."""
_RULE = re.compile(r"={20,}")


@dataclass
class Section:
    """A command and what followed it."""

    command: str
    device: str | None
    first_line: int
    lines: list[str] = field(default_factory=list)
    complete: bool = False
    session: int = 0
    """Rises with each login or logout, which is all that parts devices whose prompts do not name them."""


def split_log(text: str) -> tuple[list[str], list[Section]]:
    """Return the lines before the first command, and the commands, known or not, in order."""
    lines = _without_stamps(text).split("\n")
    preamble: list[str] = []
    sections: list[Section] = []
    session, target = 0, None
    distinct = set(lines)
    switches = {name for line in distinct if (">" in line or "]" in line) and (name := _switch_named_by(line))}
    commands = {line: _command_in(line.strip(), switches) for line in distinct if len(line) < _LONGEST_COMMAND}
    for number, line in enumerate(lines, 1):
        found = commands.get(line)
        if found is None:
            is_frame = "=" in line and _frames_command(lines, number)
            (sections[-1].lines if sections else preamble).append("" if is_frame else line)
            continue
        command, device = found
        if sections:
            sections[-1].complete = True
        named = None if (device or "").lower() in _FACTORY_NAMES else device
        sections.append(Section(command, named or target, number + 1, session=session))
        if hop := _HOP.fullmatch(command):
            session, target = session + 1, hop["target"]
    return preamble, [part for section in sections for part in _unroll(section)]


def _without_stamps(text: str) -> str:
    """Terminal programs can put the time before every line."""
    sample = [line for line in text.split("\n", 200)[:200] if line.strip()]
    stamped = sum(bool(_STAMP.match(line)) for line in sample)
    return _STAMP.sub("", text) if stamped > 0.9 * len(sample) and len(sample) > 1 else text


def _frames_command(lines: list[str], number: int) -> bool:
    """A switch's diagnostic text sets each command between two rules."""
    around = lines[max(number - 2, 0) : number + 1]
    return bool(_RULE.fullmatch(lines[number - 1].strip())) and any(line.startswith("display ") for line in around)


def _switch_named_by(line: str) -> str | None:
    """Output can look like a prompt too, so a name counts only once a known command follows it."""
    match = _SWITCH_PROMPT.match(line.lstrip()) if line.lstrip()[:1] in ("<", "[", "H") else None
    command = identify(line.lstrip()[match.end() :]) if match else None
    if not (match and command and command.device_kind == "switch"):
        return None
    return match["user"] or match["system"].removesuffix("-diagnose")


def _command_in(line: str, switches: set[str]) -> tuple[str, str | None] | None:
    """The command on this line, and the device that its prompt names."""
    if _PROMPT_SIGN.search(line):
        return _after_prompt(line, switches) or _bare_command(line)
    return _bare_command(line) if _FIRST_WORD.match(line) or line[:1].islower() else None


def _after_prompt(line: str, switches: set[str]) -> tuple[str, str | None] | None:
    if match := _SHELL_PROMPT.match(line):
        name = match["bracketed"] or match["plain"] or match["suse"]
        return line[match.end() :].strip(), name
    if match := _BMC_PROMPT.match(line):
        return line[match.end() :].strip(), None
    if match := _SWITCH_PROMPT.match(line):
        view = match["user"] or match["system"]
        names = [name for name in switches if view == name or (match["system"] and view.startswith(name + "-"))]
        if names:
            return line[match.end() :].strip(), min(names, key=len) if match["system"] else view
    if (match := _ANY_PROMPT.match(line)) and not line.startswith("for") and identify(line[match.end() :]):
        return line[match.end() :], None
    return None


def _bare_command(line: str) -> tuple[str, None] | None:
    prompt = _BARE_PROMPT.match(line)
    command = line[prompt.end() :] if prompt else line
    starts_like_one = command[:1].islower() or command.startswith("/") or command[:3].lower() == "dis"
    if (starts_like_one and identify(command)) or _TOOLS.match(command) or command.startswith("ssh "):
        return command, None
    return (command, None) if prompt and prompt[0].startswith("$") else None


def _unroll(section: Section) -> list[Section]:
    """Give each turn of `for i in {0..7}; do hccn_tool -i $i ...; done` its own output.

    Every turn starts with the same words. Where the turns cannot be counted off that way, no chip can be named.
    """
    loop = _LOOP.match(section.command)
    if not loop:
        return [section]
    first, last = loop["first"] or loop["seq_first"], loop["last"] or loop["seq_last"]
    turns = list(map(str, range(int(first), int(last) + 1))) if first else loop["list"].split()
    commands = [re.sub(rf'"?\$\{{?{loop["name"]}\b\}}?"?', turn, loop["body"]).strip() for turn in turns]
    starts = turn_starts(section.lines)
    if len(starts) != len(commands):
        return [section]
    skip = 1 if loop["echo"] else 0
    return [
        replace(
            section,
            command=command,
            first_line=section.first_line + start + skip,
            lines=section.lines[start + skip : stop],
            complete=True,
        )
        for command, start, stop in zip(commands, starts, [*starts[1:], len(section.lines)])
    ]


def turn_starts(lines: list[str]) -> list[int]:
    """Where the words that open the output come again, numbers and values aside."""
    keys = [re.sub(r"\d+", "0", line.partition(":")[0]).strip() for line in lines]
    opener = next((key for key in keys if key), None)
    return [at for at, key in enumerate(keys) if key == opener]
