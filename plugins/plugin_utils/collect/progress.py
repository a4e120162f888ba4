"""What a run prints: its progress, its closing count, and under --check its commands."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..evidence.records import Device, Problem
from ..tables import load_table
from .dialects import Step, all_steps, dialect_of
from .payload import host_table

_KINDS = ("host", "bmc", "switch")
_NAMES_SHOWN = 5


def say(key: str, language: str, **values: Any) -> str:
    return str(load_table(__file__, "progress.yml")[key][language]).format(**values)


def opening_line(language: str, devices: Iterable[Device]) -> str:
    counts = Counter(str(device.kind) for device in devices)
    return say("opening" if counts else "no_devices", language, **{kind: counts[kind] for kind in _KINDS})


def progress_line(language: str, done: int, total: int, failed: int) -> str:
    return say("progress", language, done=done, total=total, failed=failed)


def closing_lines(
    language: str, outcomes: Mapping[Device, Problem | None], bundle: Path, archive: Path | None
) -> list[str]:
    total = Counter(str(device.kind) for device in outcomes)
    whole = Counter(str(device.kind) for device, problem in outcomes.items() if problem is None)
    lines = [say("closing", language, **{kind: f"{whole[kind]}/{total[kind]}" for kind in _KINDS})]
    names = defaultdict(list)
    for device, problem in outcomes.items():
        if problem:
            names[problem].append(device.name)
    for problem, group in names.items():
        shown = ", ".join(group[:_NAMES_SHOWN]) + (", ..." if len(group) > _NAMES_SHOWN else "")
        lines.append(f"  {say(problem.value, language)} ({len(group)}): {shown}")
    lines.append(say("bundle", language, path=bundle))
    return lines + ([say("archive", language, path=archive)] if archive else [])


def command_listing(language: str, devices: Iterable[Device]) -> list[str]:
    counts = Counter(str(device.kind) for device in devices)
    lines = [say("check", language)]
    for kind in _KINDS:
        lines.append(say(kind, language, count=counts[kind]))
        lines += [f"  {_describe(step, language)}" for step in _steps(kind)]
    return lines


def _steps(kind: str) -> list[Step]:
    if kind == "host":
        table = host_table()
        steps = [{"run": command} for command in table["discover"].values()]
        for step in [*table["host"], *table["cards"], *table["nics"]]:
            steps += [{**inner, "only": step.get("only")} for inner in all_steps([step])]
        return steps
    dialect = dialect_of(kind)
    lines = [dialect.paging_off, *dialect.commands, *dialect.views, *all_steps(dialect.view_commands), dialect.logout]
    return [{"run": line} if isinstance(line, str) else line for line in lines if line]


def _describe(step: Step, language: str) -> str:
    notes = [
        ", ".join(step.get("only") or ()),
        say("twice", language) if step.get("twice") else "",
        say("else", language, command=step["else"]) if "else" in step else "",
    ]
    remark = "; ".join(filter(None, notes))
    return f"{step['run']}  ({remark})" if remark else str(step["run"])
