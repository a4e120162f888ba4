"""Where reports go: a folder each, and `latest` pointing at the newest."""

from __future__ import annotations

import itertools
import json
import os
import secrets
import shutil
from datetime import datetime
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import TEMPORARY_PREFIX, make_folder, write_text, writing_to
from .acceptance_csv import render_acceptance_csv
from .junit import render_junit
from .spreadsheet import render_csv
from .summary import render_summary

REPORT = "report.json"
DRAIN = "drain.txt"
SUMMARY = "summary.txt"
ACCEPTANCE = "acceptance.csv"
JUNIT = "junit.xml"


def save_report(report: dict[str, Any], output: Path) -> Path:
    """Write every form of `report` into a new folder, and only then make it the latest."""
    stamp = datetime.fromisoformat(report["created"]).strftime("%Y%m%d_%H%M%S")
    folder = _new_folder(make_folder(output / "reports"), f"{stamp}-{report['playbook']}")
    write_text(folder / REPORT, json.dumps(report, ensure_ascii=False, indent=1) + "\n")
    # Excel takes a CSV for UTF-8 only if it starts with a byte-order mark.
    write_text(folder / f"diag_report_{stamp}.csv", render_csv(report), "utf-8-sig")
    if report.get("acceptance"):
        write_text(folder / ACCEPTANCE, render_acceptance_csv(report), "utf-8-sig")
        write_text(folder / JUNIT, render_junit(report))
    write_text(folder / SUMMARY, render_summary(report, str(folder)) + "\n")
    write_text(folder / DRAIN, "".join(f"{host}\n" for host in report["drain"]))
    for name in (f"latest-{report['playbook']}", "latest"):
        _point(output / name, folder)
    return folder


def _new_folder(parent: Path, name: str) -> Path:
    names = itertools.chain([name], (f"{name}-{number}" for number in itertools.count(2)))
    with writing_to(parent):
        while True:
            folder = parent / next(names)
            try:
                folder.mkdir(mode=0o700)
            except FileExistsError:
                continue
            return folder


def _point(link: Path, folder: Path) -> None:
    is_copy = link.exists() and not link.is_symlink()
    if is_copy and not (link / REPORT).is_file():
        raise InputError(f"{link} is in the way and is not a report; move it. The new report is in {folder}")
    fresh = link.with_name(TEMPORARY_PREFIX + secrets.token_hex(4))
    with writing_to(link):
        if not _symlink(fresh, folder.relative_to(link.parent)):
            shutil.copytree(folder, fresh)
        retired = fresh.with_name(fresh.name + "-old")
        if is_copy or (link.is_symlink() and not fresh.is_symlink()):
            os.replace(link, retired)
        os.replace(fresh, link)
        if retired.is_symlink():
            retired.unlink()
        elif retired.exists():
            shutil.rmtree(retired)


def _symlink(link: Path, target: Path) -> bool:
    """Windows allows links only to some accounts, and cannot swap one for another; some shares have none."""
    if os.name == "nt":
        return False
    try:
        link.symlink_to(target, target_is_directory=True)
    except OSError:
        return False
    return True
