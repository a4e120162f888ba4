"""Where reports go: a folder each, and `latest` pointing at the newest."""

from __future__ import annotations

import itertools
import json
import os
import secrets
import shutil
import time
from datetime import datetime
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import TEMPORARY_PREFIX, make_folder, write_text, writing_to
from .acceptance_csv import render_acceptance_csv
from .inspection_csv import render_inspection_errors, render_plan
from .junit import render_junit
from .spreadsheet import render_csv
from .summary import render_summary

REPORT = "report.json"
DRAIN = "drain.txt"
SUMMARY = "summary.txt"
ACCEPTANCE = "acceptance.csv"
JUNIT = "junit.xml"
INSPECTION_ERRORS = "inspection_errors.csv"
PLAN = "cabling.csv"
VIEW = "view.json"
SWAP_TRIES = 20
_INDENTED = 5
_ON_ONE_LINE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))


def save_report(report: dict[str, Any], output: Path) -> Path:
    """Write every form of `report` into a new folder, and only then make it the latest.

    A `view` in it, the cluster as users' checks see it, goes into a file of its own.
    """
    stamp = datetime.fromisoformat(report["created"]).strftime("%Y%m%d_%H%M%S")
    folder = _new_folder(make_folder(output / "reports"), f"{stamp}-{report['playbook']}")
    if "view" in report:
        write_text(folder / VIEW, json.dumps(report.pop("view"), ensure_ascii=False, separators=(",", ":")) + "\n")
    write_text(folder / REPORT, _render_json(report) + "\n")
    # Excel takes a CSV for UTF-8 only if it starts with a byte-order mark.
    write_text(folder / f"diag_report_{stamp}.csv", render_csv(report), "utf-8-sig")
    if report.get("acceptance"):
        write_text(folder / ACCEPTANCE, render_acceptance_csv(report), "utf-8-sig")
        write_text(folder / JUNIT, render_junit(report))
    if report["playbook"] == "inspect":
        write_text(folder / INSPECTION_ERRORS, render_inspection_errors(report), "utf-8-sig")
        if plan := render_plan(report):
            write_text(folder / PLAN, plan, "utf-8-sig")
    write_text(folder / SUMMARY, render_summary(report, str(folder)) + "\n")
    write_text(folder / DRAIN, "".join(f"{host}\n" for host in report["drain"]))
    for name in (f"latest-{report['playbook']}", "latest"):
        _point(output / name, folder)
    return folder


def _render_json(value: Any, depth: int = 0) -> str:
    """Indented, but what lies deeper than a finding's evidence, such as each test result, takes one line."""
    if depth == _INDENTED or not value or not isinstance(value, (dict, list, tuple)):
        return _ON_ONE_LINE.encode(value)
    if isinstance(value, dict):
        items = [f"{_render_json(str(key))}: {_render_json(item, depth + 1)}" for key, item in value.items()]
    else:
        items = [_render_json(item, depth + 1) for item in value]
    start, end = "{}" if isinstance(value, dict) else "[]"
    inner, outer = "\n" + " " * (depth + 1), "\n" + " " * depth
    return start + inner + f",{inner}".join(items) + outer + end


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
    fresh = link.with_name(TEMPORARY_PREFIX + secrets.token_hex(4))
    with writing_to(link):
        if not _symlink(fresh, folder.relative_to(link.parent)):
            shutil.copytree(folder, fresh)
        try:
            # A copy is swapped in two steps, between which another run may put its own there.
            for tries_left in reversed(range(SWAP_TRIES)):
                try:
                    return _swap(link, fresh, folder)
                except (OSError, InputError):
                    if not tries_left:
                        raise
                    time.sleep(0.01)
        finally:
            _remove(fresh)


def _swap(link: Path, fresh: Path, folder: Path) -> None:
    is_copy = link.exists() and not link.is_symlink()
    if is_copy and not (link / REPORT).is_file():
        raise InputError(f"{link} is in the way and is not a report; move it. The new report is in {folder}")
    retired = fresh.with_name(fresh.name + "-old")
    try:
        if is_copy or (link.is_symlink() and not fresh.is_symlink()):
            os.replace(link, retired)
        os.replace(fresh, link)
    finally:
        if link.exists():
            _remove(retired)


def _remove(path: Path) -> None:
    if path.is_symlink():
        path.unlink()
    elif path.exists():
        shutil.rmtree(path)


def _symlink(link: Path, target: Path) -> bool:
    """Windows allows links only to some accounts, and cannot swap one for another; some shares have none."""
    if os.name == "nt":
        return False
    try:
        link.symlink_to(target, target_is_directory=True)
    except OSError:
        return False
    return True
