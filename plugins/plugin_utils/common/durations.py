"""Lengths of time as users type them."""

from __future__ import annotations

import re

from .errors import InputError

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_PART = r"(\d+(?:\.\d+)?)\s*(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)\s*"


def parse_duration(value: object, setting: str) -> float:
    """Return the seconds in `90`, `90s`, `15m`, `1h30m` or `2 days`. `setting` names the value in errors."""
    text = str(value).strip().lower()
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return float(text)
    if not re.fullmatch(f"(?:{_PART})+", text):
        raise InputError(f"{setting}: '{value}' is not a length of time; write seconds, or a form like 15m, 6h or 2d")
    return sum(float(number) * _SECONDS[unit[0]] for number, unit in re.findall(_PART, text))
