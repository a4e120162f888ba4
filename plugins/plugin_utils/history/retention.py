"""Removing the runs of `inspect` that are older than `ascend_keep`. What other playbooks wrote stays."""

from __future__ import annotations

import os
import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from ..common.files import TEMPORARY_PREFIX
from ..evidence.bundle import BUNDLES, playbook_of
from .store import ALWAYS_KEPT, DAY, RUNS, expired, list_records, time_of

_REPORT = re.compile(r"(\d{8}_\d{6})-inspect(-\d+)?")
_BUNDLE = re.compile(r"\d{4}(0[1-9]|1[0-2])\d\dT\d{6}Z-[0-9a-f]{8}")
_DOOMED = f"{TEMPORARY_PREFIX}expired-"


def expire(output: Path, now: float, keep: float) -> None:
    """What cannot be removed is left for the next run."""
    for name in expired(list_records(output), now, keep):
        with suppress(OSError):
            (output / RUNS / name).unlink()
    linked = {os.path.realpath(link) for link in output.glob("latest*")}
    for dated in (_reports(output), _bundles(output)):
        for made, folder in sorted(dated)[:-ALWAYS_KEPT]:
            if made < now - keep and not folder.is_symlink() and os.path.realpath(folder) not in linked:
                # It leaves its place in one step, so that a run which is killed leaves no half of it there.
                with suppress(OSError):
                    folder.rename(output / f"{_DOOMED}{secrets.token_hex(4)}")
    for folder in output.glob(f"{_DOOMED}*"):
        shutil.rmtree(folder, ignore_errors=True)
    _sweep(output)


def _reports(output: Path) -> Iterator[tuple[float, Path]]:
    for folder in (output / "reports").glob("*-inspect*"):
        if match := _REPORT.fullmatch(folder.name):
            with suppress(ValueError):
                yield datetime.strptime(match[1], "%Y%m%d_%H%M%S").timestamp(), folder


def _bundles(output: Path) -> Iterator[tuple[float, Path]]:
    for folder in (output / BUNDLES).glob("*"):
        if _BUNDLE.fullmatch(folder.name) and playbook_of(folder) == "inspect":
            yield time_of(folder.name), folder


def _sweep(output: Path) -> None:
    """Remove what killed runs left unfinished. Their age goes by the file system's clock, not the run's."""
    with suppress(OSError):
        present = (output / RUNS).stat().st_mtime
        for path in (path for folder in (output, output / RUNS) for path in folder.glob(f"{TEMPORARY_PREFIX}*")):
            if (
                re.fullmatch(r"\w{8}(-old)?", path.name[len(TEMPORARY_PREFIX) :])
                and path.lstat().st_mtime < present - DAY
            ):
                if path.is_dir() and not path.is_symlink():
                    shutil.rmtree(path)
                else:
                    path.unlink()
