"""Setting a record's field together with the line that it came from."""

from __future__ import annotations

from .. import shapes


def put(record: shapes.Block | shapes.ParsedBlock, name: str, value: object, at: int) -> None:
    setattr(record, name, value)
    record.lines[name] = [at]
