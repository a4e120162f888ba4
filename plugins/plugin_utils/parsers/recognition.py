"""Which command printed a text that was saved without its command line."""

from __future__ import annotations

from .command import Command


def recognise(text: str) -> Command | None:
    raise NotImplementedError
