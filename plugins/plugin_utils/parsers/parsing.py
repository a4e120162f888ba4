"""From a command and its output to data."""

from __future__ import annotations

import dataclasses
from typing import Any

from .command import Command
from .shapes import Parsed


def parse(command: str | Command, text: str, *, allow_empty: bool = False) -> Parsed:
    """Read a command's output into `KINDS[kind].shape`, or raise ParseError."""
    raise NotImplementedError


def to_data(result: Parsed) -> dict[str, Any]:
    """A result as plain JSON data."""
    return dataclasses.asdict(result)
