"""Telling a steady fall from noise and from a single step."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations
from statistics import median
from typing import NamedTuple

LEAST_POINTS, LEAST_DAYS, LEAST_FALL_DB = 5, 3, 1.0
_WINDOWS = (5, 7, 10, 14, 21, 30)
_FALLING_PAIRS = 0.85
_TIMES_NOISE = 6

Point = tuple[float, float]
"""A time in days, and a power in dBm."""


class Fall(NamedTuple):
    rate: float
    """In dB a day, above zero."""
    points: Sequence[Point]


def slope(points: Sequence[Point]) -> float:
    """Theil and Sen's: the median over all pairs, which a few wild readings do not move."""
    return median((later[1] - earlier[1]) / (later[0] - earlier[0]) for earlier, later in combinations(points, 2))


def steady_fall(points: Sequence[Point], least_db: float = LEAST_FALL_DB) -> Fall | None:
    """The shortest recent stretch comes first, since a fall may have only just begun."""
    if len(points) < LEAST_POINTS or max(power for _, power in points) - points[-1][1] < least_db:
        return None
    steps = _steps(points)
    usual = median(steps)
    noise = median(abs(step - usual) for step in steps)
    for size in dict.fromkeys(min(size, len(points)) for size in _WINDOWS):
        window = points[-size:]
        days, rate = window[-1][0] - window[0][0], -slope(window)
        if days >= LEAST_DAYS and rate * days >= max(least_db, _TIMES_NOISE * noise) and _is_steady(window, rate):
            return Fall(rate, window)
    return None


def _is_steady(window: Sequence[Point], rate: float) -> bool:
    pairs = [later[1] < earlier[1] for earlier, later in combinations(window, 2)]
    if sum(pairs) < (len(pairs) if len(window) == LEAST_POINTS else _FALLING_PAIRS * len(pairs)):
        return False
    half = len(window) // 2
    both_halves_fall = all(-slope(part) >= rate / 3 for part in (window[: half + 1], window[half:]))
    return both_halves_fall and -min(_steps(window)) <= 0.6 * (window[0][1] - window[-1][1])


def _steps(points: Sequence[Point]) -> list[float]:
    return [later[1] - earlier[1] for earlier, later in zip(points, points[1:])]
