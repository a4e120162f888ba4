"""Profiles: a user's limits and expectations. docs/profiles.md describes the file, and `sections` reads its parts."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..text import decode
from .limits import Layer, Range, combine, reference
from .nodes import NodeReader, items
from .sections.acceptance import Criteria, read_criteria
from .sections.commands import read_command_kinds
from .sections.expect import Order, read_order
from .sections.limits import read_limits
from .sections.signatures import Signature, read_signatures

MAX_BYTES = 1 << 20
_SECTIONS = ("extends", "limits", "expect", "optional_commands", "signatures", "acceptance")


@dataclass(frozen=True)
class Profile:
    name: str = "default"
    limits: dict[tuple[str, str], Layer] = field(default_factory=dict)
    """By scope and metric."""
    order: Order = field(default_factory=Order)
    acceptance: Criteria = field(default_factory=Criteria)
    optional_kinds: frozenset[str] = frozenset()
    """Commands that a device may refuse and still count as checked."""
    signatures: tuple[Signature, ...] = ()
    muted: frozenset[str] = frozenset()
    """The ids of job faults that are not to be reported, in lower case."""

    @property
    def npu_count(self) -> int | None:
        return self.order.npu_count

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
    return _read(NodeReader(path), decode(data))


def _read(reader: NodeReader, text: str) -> Profile:
    top = reader.entries(reader.compose(text), _SECTIONS)
    if "extends" in top and reader.scalar(top["extends"]).lower() != "default":
        raise reader.error(top["extends"], "only 'default' can be extended")
    signatures = reader.entries(top.get("signatures"), ("add", "mute"))
    return Profile(
        name=str(reader.path),
        limits=read_limits(reader, top.get("limits")),
        order=read_order(reader, top.get("expect")),
        acceptance=read_criteria(reader, top.get("acceptance")),
        optional_kinds=read_command_kinds(reader, top.get("optional_commands")),
        signatures=read_signatures(reader, signatures.get("add")),
        muted=frozenset(reader.scalar(item).lower() for item in items(signatures.get("mute"))),
    )
