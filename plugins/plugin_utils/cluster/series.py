"""Counters that were read more than once."""

from __future__ import annotations

from collections.abc import Sequence

from .facts import Fact
from .model import Rise


def rise_of(counter: str, readings: Sequence[Fact[int | None]]) -> list[Rise]:
    """The growth over these readings, if any. A fall means a reset, and counts as none."""
    known = [(fact.value, fact) for fact in readings if fact.value is not None]
    amount = sum(max(0, after - before) for (before, _), (after, _) in zip(known, known[1:]))
    if not amount:
        return []
    first, last = known[0][1], known[-1][1]
    start, end = first.source.capture.time, last.source.capture.time
    seconds = end - start if start is not None and end is not None and end > start else None
    return [Rise(counter, amount, seconds, first.quote() + last.quote())]


def last_of(readings: Sequence[Fact[int | None]]) -> Fact[int] | None:
    return next((fact.about(fact.value) for fact in reversed(readings) if fact.value is not None), None)
