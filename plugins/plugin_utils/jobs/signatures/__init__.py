"""The tables of the fault catalogue, one for each area."""

from __future__ import annotations

from typing import Any

from ...common.tables import load_table


def table(name: str) -> Any:
    return load_table(__file__, f"{name}.yml")
