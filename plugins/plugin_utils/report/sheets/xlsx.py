"""Tables as the sheets of a workbook. Rows go to disk as they come, and no text is ever taken for a formula."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable
from datetime import datetime
from typing import IO, Any

import xlsxwriter

from ...files import scratch_folder
from ..spreadsheet import printable
from .table import Column, Reader, Record, Row, Table, Tone, Value

MOST_ROWS = 1_048_575
"""What Excel holds under the heading. Further rows go on in another sheet."""
WIDEST = 40
_NARROWEST = 7
_HEADING_LINES = 3
_LINE_POINTS = 16
_TALLEST = 409
_PAGE_WIDTH = 200
_TIME = "yyyy-mm-dd hh:mm:ss"
_LONGEST_LABEL = 255
"""Some releases of Excel show #### for longer text in a cell that is formatted as text."""
_COLOURS: dict[int, Record] = {
    Tone.PLAIN: {},
    Tone.GOOD: {"bg_color": "#E2F0D9"},
    Tone.MUTED: {"bg_color": "#E4E4E4", "font_color": "#404040"},
    Tone.WARN: {"bg_color": "#FFEB9C", "font_color": "#6B4700"},
    Tone.ALARM: {"bg_color": "#FFC7CE", "font_color": "#9C0006", "bold": True},
}
_CELL = {"valign": "top", "border": 1, "border_color": "#D4D4D4"}
"""A fill hides the grid, so that coloured cells would run together without a border."""
_HEADING = {"bold": True, "font_color": "#FFFFFF", "text_wrap": True, "valign": "top", "align": "left", "indent": 1}
_HEADING_COLOURS = ("#1F3864", "#1E6068")


def write_tables(tables: Iterable[Table], report: Record, stream: IO[bytes]) -> None:
    """A table without rows gets no sheet."""
    reader = Reader(report)
    with scratch_folder() as scratch:
        workbook = xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": str(scratch)})
        workbook.set_properties({"title": f"npuops {report['playbook']}", "created": reader.time(report["created"])})
        styles = _Styles(workbook)
        for table in tables:
            rows, name = iter(table.rows), reader.say("sheets", table.key)
            for part, first in enumerate(rows, 1):
                sheet = workbook.add_worksheet(name if part == 1 else f"{name} ({part})")
                _fill(sheet, table, itertools.chain([first], itertools.islice(rows, MOST_ROWS - 1)), styles)
        workbook.close()


class _Styles(dict[tuple[str, bool, int], Any]):
    """Formats by number format, wrapping and tone, each made on first use."""

    def __init__(self, workbook: Any) -> None:
        self._add = workbook.add_format
        self.headings = [
            self._add({**_HEADING, "bg_color": one, "border": 1, "border_color": "#FFFFFF"}) for one in _HEADING_COLOURS
        ]

    def __missing__(self, key: tuple[str, bool, int]) -> Any:
        digits, wraps, tone = key
        style = {"text_wrap": wraps, **_CELL, **_COLOURS[tone]}
        # Readings line up on the point; names and numbers that only identify stand under their heading.
        if digits.startswith("0"):
            style.update(num_format=f"{digits}_)")
        else:
            style.update(num_format=digits, align="left", indent=1)
        self[key] = self._add(style)
        return self[key]


def _fill(sheet: Any, table: Table, rows: Iterable[Row], styles: _Styles) -> None:
    columns = table.columns
    sheet.set_default_row(_LINE_POINTS + 3)
    sheet.set_row(0, _LINE_POINTS * max(_heading(column)[1] for column in columns) + 6)
    for at, column in enumerate(columns):
        sheet.write_string(0, at, column.title, styles.headings[column.far])
    widths, last = _write_rows(sheet, columns, rows, styles)
    widths = [
        max(_heading(column)[0], min(width + 3, column.prose or WIDEST)) for column, width in zip(columns, widths)
    ]
    for at, width in enumerate(widths):
        sheet.set_column(at, at, width)
    # Long names must not freeze the whole screen.
    frozen = sum(total <= 2 * WIDEST for total in itertools.accumulate(widths[: table.frozen]))
    sheet.freeze_panes(1, frozen)
    if table.frozen:
        sheet.autofilter(0, 0, last, len(columns) - 1)
    sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    sheet.set_landscape()
    sheet.set_paper(9)
    sheet.set_margins(0.4, 0.4, 0.4, 0.6)
    sheet.set_footer("&L&A&R&P / &N")
    sheet.repeat_rows(0)
    sheet.hide_gridlines(0)
    if sum(widths) > _PAGE_WIDTH:
        sheet.set_print_scale(60)
        sheet.repeat_columns(0, max(frozen - 1, 0))
    else:
        sheet.fit_to_pages(1, 0)


def _write_rows(sheet: Any, columns: list[Column], rows: Iterable[Row], styles: _Styles) -> tuple[list[int], int]:
    """Return the width of each column's content, and the last row."""
    widths, line = [0] * len(columns), 0
    prose = [(at, column.prose) for at, column in enumerate(columns) if column.prose]
    for line, row in enumerate(rows, 1):
        # Not every spreadsheet fits a row to its text on opening.
        lines = max((_lines(row.values[at], width) for at, width in prose), default=1)
        if lines > 1:
            sheet.set_row(line, min(_TALLEST, _LINE_POINTS * lines + 3))
        for at, (value, tone, column) in enumerate(zip(row.values, row.tones, columns)):
            if value is None or value == "":
                continue
            if isinstance(value, str):
                text = printable(value)
                digits = "@" if len(text) <= _LONGEST_LABEL else "General"
                # XlsxWriter takes this form for the XML of rich text.
                text += " " if text.endswith("</r>") else ""
                sheet.write_string(line, at, text, styles[digits, column.prose > 0, tone])
                width = _width(text)
            elif isinstance(value, datetime):
                sheet.write_datetime(line, at, value, styles[_TIME, False, tone])
                width = len(_TIME)
            elif math.isfinite(value):
                sheet.write_number(line, at, value, styles[column.digits, False, tone])
                width = min(len(str(value)), 12) if column.digits in ("General", "0") else len(column.digits)
            else:
                continue
            if width > widths[at]:
                widths[at] = width
    return widths, line


def _lines(value: Value, width: int) -> int:
    """A line loses its indent, and room to the word that does not fit."""
    if not isinstance(value, str):
        return 1
    return sum(math.ceil(_width(line) / (width - 5)) or 1 for line in printable(value).split("\n"))


def _heading(column: Column) -> tuple[int, int]:
    """The width that a title needs beside its filter button, and its lines then."""
    width = _width(column.title)
    words = [len(word) for word in column.title.split() if word.isascii()]
    if width <= 12:
        return max(_NARROWEST, width + 5), 1
    lines = 2 if width <= 18 else _HEADING_LINES
    return max(*words, 0, math.ceil(width / lines) + 2) + 4, lines


def _width(text: str) -> int:
    """A Chinese character is two wide, and three bytes long. Capitals and digits are wider than Excel's unit."""
    width = len(text) if text.isascii() else (len(text) + len(text.encode())) // 2
    return width + width // 6 if text.isupper() else width
