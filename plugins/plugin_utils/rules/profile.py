"""Profiles: a user's limits and expectations. docs/profiles.md describes the file."""

from __future__ import annotations

import os
import re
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
LOG_KINDS = (
    *("plog", "device_process", "stdout", "slog_os", "slog_device", "slog_host", "hisi_logs", "messages", "dmesg"),
    *("vmcore_dmesg", "sysmonitor", "device_plugin", "noded", "volcano_scheduler", "volcano_controller"),
    *("docker_runtime", "npu_exporter", "mindio", "mindie", "vllm", "amct", "bmc", "lcne"),
)
CATEGORIES = ("user_code", "environment", "out_of_memory", "operator", "communication", "network", "hardware", "host")
MAX_PATTERNS, MAX_PATTERN_LENGTH = 500, 300
_SIGNATURE_KEYS = ("id", "logs", "match", "category", "summary", "advice")


@dataclass(frozen=True)
class Signature:
    """A fault that a site adds to the catalogue of job logs."""

    id: str
    logs: tuple[str, ...]
    match: tuple[str, ...]
    category: str
    summary: dict[str, str]
    advice: dict[str, str]


@dataclass(frozen=True)
class Profile:
    name: str = "default"
    limits: dict[tuple[str, str], Layer] = field(default_factory=dict)
    """By scope and metric."""
    npu_count: int | None = None
    optional_kinds: frozenset[str] = frozenset()
    """Commands that a device may refuse and still count as checked."""
    signatures: tuple[Signature, ...] = ()
    muted: frozenset[str] = frozenset()
    """The ids of job faults that are not to be reported, in lower case."""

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
        top = self.entries(root, ("extends", "limits", "expect", "optional_commands", "signatures"))
        if "extends" in top and self.scalar(top["extends"]).lower() != "default":
            raise self.error(top["extends"], "only 'default' can be extended")
        count = self.entries(top.get("expect"), ("npu_count",)).get("npu_count")
        if count and not (self.scalar(count).isdecimal() and 0 < int(self.scalar(count)[:4]) <= 128):
            raise self.error(count, "npu_count must be a whole number of chips, from 1 to 128")
        signatures = self.entries(top.get("signatures"), ("add", "mute"))
        return Profile(
            name=str(self.path),
            limits=self.limits(top.get("limits")),
            npu_count=int(self.scalar(count)) if count else None,
            optional_kinds=self.command_kinds(top.get("optional_commands")),
            signatures=self.signatures(signatures.get("add")),
            muted=frozenset(self.scalar(item).lower() for item in _items(signatures.get("mute"))),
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
        kinds = set()
        for item in _items(node):
            text = self.scalar(item)
            command = identify(text)
            if command is None and text.lower() not in VIEW_COMMANDS:
                raise self.error(item, f"'{text}' is not a command that is collected; copy it from the report")
            kinds.add(command.kind if command else "diagnose")
        return frozenset(kinds)

    def signatures(self, node: yaml.Node | None) -> tuple[Signature, ...]:
        found: dict[str, Signature] = {}
        patterns = 0
        for item in _items(node):
            fields = self.entries(item, _SIGNATURE_KEYS)
            if missing := [key for key in _SIGNATURE_KEYS if not _items(fields.get(key))]:
                raise self.error(item, f"this signature lacks {', '.join(missing)}; give each a value")
            name = self.scalar(fields["id"]).lower()
            if not re.fullmatch(r"[a-z][a-z0-9_.-]{0,63}", name) or name.startswith("job."):
                raise self.error(fields["id"], "write an id such as site.storage_lost; 'job.' is for built-in faults")
            if name in found:
                raise self.error(fields["id"], f"the id '{name}' is used twice; rename one")
            patterns += len(_items(fields["match"]))
            if patterns > MAX_PATTERNS:
                raise self.error(item, f"more than {MAX_PATTERNS} strings to match; keep fewer")
            found[name] = Signature(
                id=name,
                logs=tuple(self.choice(kind, LOG_KINDS) for kind in _items(fields["logs"])),
                match=tuple(map(self.pattern, _items(fields["match"]))),
                category=self.choice(fields["category"], CATEGORIES),
                summary=self.sentence(fields["summary"]),
                advice=self.sentence(fields["advice"]),
            )
        return tuple(found.values())

    def pattern(self, node: yaml.Node) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, "expected text to match; put it in quotes if it holds a colon or a bracket")
        text = self.scalar(node)
        if max(len(part.strip()) for part in text.split("...")) < 4:
            raise self.error(node, "this would match too many lines; give at least 4 characters in a row")
        if len(text) > MAX_PATTERN_LENGTH or "\n" in text:
            raise self.error(node, f"a string to match is one line of up to {MAX_PATTERN_LENGTH} characters; cut it")
        return text

    def sentence(self, node: yaml.Node) -> dict[str, str]:
        """One text for both languages, or one for each."""
        given = self.entries(node, ("en", "zh")) if isinstance(node, yaml.MappingNode) else {"en": node}
        texts = {language: text for language, value in given.items() if (text := self.scalar(value))}
        if not texts:
            raise self.error(node, "the text is empty; write a sentence")
        return {language: texts.get(language) or next(iter(texts.values())) for language in ("en", "zh")}

    def choice(self, node: yaml.Node, valid: tuple[str, ...]) -> str:
        name = self.scalar(node).lower().replace("-", "_").replace(" ", "_")
        if name not in valid:
            raise self.error(node, f"unknown name '{self.scalar(node)}'; {nearest_hint(name, list(valid))}")
        return name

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


def _items(node: yaml.Node | None) -> list[yaml.Node]:
    """A list, for which a single value may stand."""
    if node is None or _is_blank(node):
        return []
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]
