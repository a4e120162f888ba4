"""The time at the start of a log line, in any of the shapes that the logs of a job use."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)"
_NAMED_DAY = rf"(?P<name>{'|'.join(_MONTHS)}) +(?P<day>\d\d?)"
_SHAPES = tuple(
    map(
        re.compile,
        (
            rf"(?P<year>\d{{4}})[-/](?P<month>\d\d)[-/](?P<day>\d\d)[-T ]{_CLOCK}(?:[.,](?P<milli>\d{{3}})\.?(?P<micro>\d{{3}})?)?",
            rf"{_NAMED_DAY} (?P<year>\d{{4}}) {_CLOCK}",
            rf"{_NAMED_DAY} {_CLOCK}(?: (?P<year>\d{{4}})\])?",
            rf"^[IWEF](?P<month>\d\d)(?P<day>\d\d) {_CLOCK}",
        ),
    )
)
_HEAD = 160


def line_time(text: str, near: datetime | None = None) -> datetime | None:
    """As the log's own clock shows it, with any zone left off. A line with no year takes the one closest to `near`."""
    matches = [match for shape in _SHAPES if (match := shape.search(text, 0, _HEAD))]
    if not matches:
        return None
    parts = min(matches, key=lambda match: match.start()).groupdict()
    month = _MONTHS.index(parts["name"]) + 1 if parts.get("name") else int(parts["month"])
    clock = [int(parts[name]) for name in ("day", "hour", "minute", "second")]
    fraction = timedelta(milliseconds=int(parts.get("milli") or 0), microseconds=int(parts.get("micro") or 0))
    near = near or datetime.now()
    years = [int(parts["year"])] if parts.get("year") else [near.year - 1, near.year, near.year + 1]
    times = []
    for year in (year for year in years if 1970 <= year < 3000):
        try:
            times.append(datetime(year, month, clock[0], clock[1], clock[2], clock[3]) + fraction)
        except ValueError:
            continue
    return min(times, key=lambda time: abs(time - near), default=None)
