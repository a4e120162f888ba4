"""The CSV report: one flat row per finding."""

from __future__ import annotations

import csv
import io
import re
from typing import Any

from ..common.text import fit_for_a_document
from .wording import PHRASES, say

MAX_CELL = 32_000
"""Excel holds 32,767 characters in a cell, and breaks the row on more."""

_ADDRESS = re.compile(r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}")
_FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER_LIKE = re.compile(r"[\d.,/:\- ]+(?:[eE][-+]?\d+)?")


def render_csv(report: dict[str, Any]) -> str:
    language = report["language"]
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(say(language, "columns", column) for column in PHRASES["columns"])
    for finding in report["findings"]:
        row = _row(finding, language)
        writer.writerow(as_text(row[column] or "") for column in PHRASES["columns"])
    return text.getvalue()


def _row(finding: dict[str, Any], language: str) -> dict[str, str | None]:
    peer, part = finding["peer"] or {}, finding["part"] or {}
    waiver = finding.get("waiver")
    return {
        **{key: finding[key] for key in ("device", "component", "summary", "advice", "rule", "id", "caused_by")},
        **finding["location"],
        "severity": say(language, "severities", finding["severity"]),
        "root_cause": say(language, "answers", "is_effect" if finding["caused_by"] else "is_root"),
        "peer_device": peer.get("device"),
        "peer_component": peer.get("component"),
        "suspect": say(language, "suspects", finding["suspect"]),
        "part": say(language, "parts", part["kind"]) if part else None,
        "serial": part.get("serial"),
        "codes": " ".join(finding["codes"]),
        "stale": say(language, "answers", "is_stale") if finding["stale"] else None,
        "change": say(language, "changes", finding["change"]) if finding["change"] else None,
        "since": finding.get("since"),
        "waiver": waiver and f"{say(language, 'waivers', waiver['status'], **waiver)}: {waiver['reason']}",
        "evidence": " | ".join(
            f"{quote['device']} [{quote['source']}:{quote['line']}] {quote['text']}" for quote in finding["evidence"]
        ),
    }


def as_text(cell: str) -> str:
    """An apostrophe stops Excel from running a formula, or reading serial 0123E5 or rack 3-12 as a number or date."""
    cell = printable(cell)
    return "'" + cell if _FORMULA_START.match(cell) or _NUMBER_LIKE.fullmatch(cell) else cell


def as_csv_cell(cell: str) -> str:
    """A spreadsheet leaves an IPv4 address alone, so programs get it bare."""
    return cell if _ADDRESS.fullmatch(cell) else as_text(cell)


def printable(cell: str) -> str:
    """Text that fits a cell, with spaces for what would steer a terminal or break XML."""
    if not cell.isprintable():
        cell = fit_for_a_document(cell, " ")
    if len(cell) > MAX_CELL // 2:
        # Excel counts in UTF-16.
        units = cell.encode("utf-16-le")
        cell = units[: 2 * MAX_CELL - 2].decode("utf-16-le", "ignore") + "…" if len(units) > 2 * MAX_CELL else cell
    return cell
