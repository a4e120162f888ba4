"""The time at the start of a log line, in any of the shapes that the logs of a job use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from ..evidence.logs import LogFile

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)"
_NAMED_DAY = rf"(?P<name>{'|'.join(_MONTHS)}) +(?P<day>\d\d?)"
_SHAPES = tuple(
    map(
        re.compile,
        (
            rf"(?P<year>\d{{4}})[-/](?P<month>\d\d)[-/](?P<day>\d\d)[-T ]{_CLOCK}"
            r"(?:[.,](?P<milli>\d{3})\.?(?P<micro>\d{3})?)?",
            rf"{_NAMED_DAY} (?P<year>\d{{4}}) {_CLOCK}",
            rf"{_NAMED_DAY} {_CLOCK}(?: (?P<year>\d{{4}})\])?",
            rf"^[IWEF](?P<month>\d\d)(?P<day>\d\d) {_CLOCK}",
        ),
    )
)
_HEAD = 160
_OPENS_WITH_DATE = re.compile(r"\[?\d{4}[-/]\d\d[-/]\d\d")
"""Elsewhere in a line, a date may be that of a build or a data file."""
_CRASH_FOLDER = re.compile(r"(?:^|/)[^/]*-(\d{4}-\d\d-\d\d-\d\d)[:_](\d\d)[:_](\d\d)/[^/]*$")
_BLACK_BOX_FOLDER = re.compile(r"/(\d{4})(\d\d)(\d\d)(\d\d)(\d\d)(\d\d)-\d{9}/")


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


def rough_time(log: LogFile, job_time: datetime | None = None) -> datetime | None:
    """The `near` that gives a log's lines their year.

    Copying a file gives it a new date, so an imported log takes the job's time. Otherwise it is the middle of the year
    that ends when the file was last written, since no line is later than that.
    """
    if job_time and log.collected is None:
        return job_time
    written = log.modified or log.collected
    try:
        end = datetime(1970, 1, 1) + timedelta(seconds=written) if written else datetime.now()
        return end - timedelta(days=180)
    except (OverflowError, ValueError):
        return None


def folder_time(path: str) -> datetime | None:
    """Crash dumps count seconds since boot, and have their date in the folder's name."""
    if match := _CRASH_FOLDER.search(path):
        return line_time(":".join(match.groups()))
    match = _BLACK_BOX_FOLDER.search(path)
    return line_time("{}-{}-{} {}:{}:{}".format(*match.groups())) if match else None


def last_process_time(logs: Iterable[LogFile]) -> datetime | None:
    return max(
        filter(None, (line_time(log.lines[-1][1]) for log in logs if log.kind == "plog" and log.lines)), default=None
    )


def consoles_of_older_runs(logs: Sequence[LogFile]) -> set[LogFile]:
    """Console logs whose last dated line is over a day older than every process log."""
    starts = (line_time(log.lines[0][1]) for log in logs if log.kind == "plog" and log.lines)
    start = min(filter(None, starts), default=None)
    older = set()
    for log in logs:
        if start and log.kind == "stdout":
            times = (line_time(text, start) for _, text in reversed(log.lines))
            dated = any(_OPENS_WITH_DATE.match(text) for _, text in log.lines)
            if dated and start - max(filter(None, times), default=start) > timedelta(days=1):
                older.add(log)
    return older
