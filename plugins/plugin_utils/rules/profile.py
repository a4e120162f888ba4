"""Profiles: a user's limits and expectations. docs/profiles.md describes the file."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from ..cluster.readings import VIEW_COMMANDS
from ..errors import InputError, nearest_hint
from ..parsers import identify
from ..text import decode
from .limits import BOUNDS, SCOPES, UNITS, Layer, Range, combine, read_limit, reference

MAX_BYTES = 1 << 20
_OFF = ("off", "none", "null", "false", "no", "~")


@dataclass(frozen=True)
class Profile:
    name: str = "default"
    limits: dict[tuple[str, str], Layer] = field(default_factory=dict)
    """By scope and metric."""
    npu_count: int | None = None
    optional_kinds: frozenset[str] = frozenset()
    """Commands that a device may refuse and still count as checked."""

    def range(self, scope: str, metric: str, module: Layer | None = None, table: Layer | None = None) -> Range:
        """The limits in force. `table` stands in for the reference entry where that does not suit the part."""
        own = {**self.limits.get(("all", metric), {}), **self.limits.get((scope, metric), {})}
        return combine(own, module or {}, reference(scope, metric) if table is None else table)


def load_profile(setting: str | None) -> Profile:
    """Return the built-in profile of that name, or read the YAML file at that path."""
    if not setting or setting.strip().lower() == "default":
        return Profile()
    path = Path(os.path.expanduser(setting))
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"profile {path}: {error.strerror}; name a YAML file, or the profile 'default'") from error
    if len(data) > MAX_BYTES:
        raise InputError(f"profile {path}: larger than 1 MiB, so it is no profile; check the path")
    return _Reader(path).read(decode(data))


class _Reader:
    """Works on YAML nodes, not loaded values, so that each error can give its line."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self, text: str) -> Profile:
        try:
            root = yaml.compose(text.expandtabs(2).replace("\xa0", " "), yaml.SafeLoader)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            place = f"{self.path}, line {mark.line + 1}" if mark else str(self.path)
            problem = getattr(error, "problem", None) or "unreadable text"
            raise InputError(f"{place}: not valid YAML ({problem}); check the indents and colons") from error
        top = self.entries(root, ("extends", "limits", "expect", "optional_commands"))
        if "extends" in top and self.scalar(top["extends"]).lower() != "default":
            raise self.error(top["extends"], "only 'default' can be extended")
        count = self.entries(top.get("expect"), ("npu_count",)).get("npu_count")
        if count and not (self.scalar(count).isdecimal() and 0 < int(self.scalar(count)[:4]) <= 128):
            raise self.error(count, "npu_count must be a whole number of chips, from 1 to 128")
        return Profile(
            name=str(self.path),
            limits=self.limits(top.get("limits")),
            npu_count=int(self.scalar(count)) if count else None,
            optional_kinds=self.command_kinds(top.get("optional_commands")),
        )

    def limits(self, node: yaml.Node | None) -> dict[tuple[str, str], Layer]:
        limits = {}
        for key, value in self.entries(node, (*SCOPES, *UNITS)).items():
            scope, metrics = (key, self.entries(value, UNITS)) if key in SCOPES else ("all", {key: value})
            for metric, bounds in metrics.items():
                if (scope, metric) in limits:
                    raise self.error(bounds, f"'{metric}' is set twice; keep one")
                limits[scope, metric] = self.bounds(bounds, UNITS[metric])
        return limits

    def bounds(self, node: yaml.Node, unit: str) -> Layer:
        layer: dict[str, float | None] = {}
        for bound, value in self.entries(node, BOUNDS).items():
            text = self.scalar(value)
            try:
                layer[bound] = None if text.lower() in _OFF else read_limit(text, unit)
            except ValueError as error:
                raise self.error(value, f"{error}; write a form like -6.5, or 'off'") from error
        ordered = [limit for bound in BOUNDS if (limit := layer.get(bound)) is not None]
        if ordered != sorted(ordered):
            raise self.error(node, f"the limits are out of order; they must rise as {', '.join(BOUNDS)}")
        return layer

    def command_kinds(self, node: yaml.Node | None) -> frozenset[str]:
        if _is_blank(node) or node is None:
            return frozenset()
        kinds = set()
        for item in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            text = self.scalar(item)
            command = identify(text)
            if command is None and text.lower() not in VIEW_COMMANDS:
                raise self.error(item, f"'{text}' is not a command that is collected; copy it from the report")
            kinds.add(command.kind if command else "diagnose")
        return frozenset(kinds)

    def entries(self, node: yaml.Node | None, valid: Iterable[str]) -> dict[str, yaml.Node]:
        names = list(valid)
        if _is_blank(node) or node is None:
            return {}
        if not isinstance(node, yaml.MappingNode):
            raise self.error(node, f"expected 'name: value' entries, with names such as {', '.join(names[:4])}")
        entries = {}
        for key, value in node.value:
            name = self.scalar(key).lower().replace("-", "_").replace(" ", "_")
            if name not in names:
                raise self.error(key, f"unknown name '{self.scalar(key)}'; {nearest_hint(name, names)}")
            if name in entries:
                raise self.error(key, f"'{name}' is set twice; keep one")
            entries[name] = value
        return entries

    def scalar(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, "expected a single value, not a list or more entries")
        return str(node.value).strip()

    def error(self, node: yaml.Node, message: str) -> InputError:
        return InputError(f"{self.path}, line {node.start_mark.line + 1}: {message}")


def _is_blank(node: yaml.Node | None) -> bool:
    return node is None or node.tag.endswith(":null")
