"""Tables as the sheets of a workbook. XlsxWriter makes all but the rows, which go to disk as they come."""

from __future__ import annotations

import io
import itertools
import math
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import xlsxwriter
from xlsxwriter.utility import xl_range

from ...common.files import scratch_folder
from .rows import LINE_POINTS, width_of, write_rows
from .table import Column, Reader, Record, Table, Tone

MOST_ROWS = 1_048_575
"""What Excel holds under the heading. Further rows go on in another sheet."""
WIDEST = 40
_NARROWEST = 7
_HEADING_LINES = 3
_PAGE_WIDTH = 200
_COMPRESSION = 2
_DIMENSION = re.compile(rb'<dimension ref="[^"]*"/>')
_END_OF_ROWS = b"</sheetData>"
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
    reader, frame = Reader(report), io.BytesIO()
    workbook = xlsxwriter.Workbook(frame, {"in_memory": True})
    workbook.set_properties({"title": f"npuops {report['playbook']}", "created": reader.time(report["created"])})
    styles, bodies = _Styles(workbook), {}
    with scratch_folder() as scratch:
        for table in tables:
            rows, name = iter(table.rows), reader.say("sheets", table.key)
            for part, first in enumerate(rows, 1):
                sheet = workbook.add_worksheet(name if part == 1 else f"{name} ({part})")
                path = scratch / f"sheet{len(workbook.worksheets())}.xml"
                with path.open("wb") as body:
                    own = itertools.chain([first], itertools.islice(rows, MOST_ROWS - 1))
                    widths, last = write_rows(body, table.columns, own, styles.number)
                _frame(sheet, table, widths, last, styles)
                bodies[f"xl/worksheets/{path.name}"] = path, xl_range(0, 0, last, len(widths) - 1)
        workbook.close()
        _assemble(frame, bodies, stream)


def _assemble(frame: IO[bytes], bodies: Mapping[str, tuple[Path, str]], stream: IO[bytes]) -> None:
    """Copy the workbook, with each sheet's rows put under its heading. `bodies` has their file and their range."""
    with ZipFile(frame) as source, ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as target:
        for name in source.namelist():
            if name not in bodies:
                target.writestr(name, source.read(name))
                continue
            path, extent = bodies[name]
            head, tail = source.read(name).split(_END_OF_ROWS)
            with target.open(name, "w") as part, path.open("rb") as body:
                part.write(_DIMENSION.sub(f'<dimension ref="{extent}"/>'.encode(), head))
                shutil.copyfileobj(body, part)
                part.write(_END_OF_ROWS + tail)


class _Styles(dict[tuple[str, bool, int], int]):
    """The numbers of the styles by number format, wrapping and tone, each made on first use."""

    def __init__(self, workbook: Any) -> None:
        self._add = workbook.add_format
        self.headings = [
            self._add({**_HEADING, "bg_color": one, "border": 1, "border_color": "#FFFFFF"}) for one in _HEADING_COLOURS
        ]

    def number(self, digits: str, wraps: bool, tone: int) -> int:
        return self[digits, wraps, tone]

    def __missing__(self, key: tuple[str, bool, int]) -> int:
        digits, wraps, tone = key
        style = {"text_wrap": wraps, **_CELL, **_COLOURS[tone]}
        # Readings line up on the point; names and numbers that only identify stand under their heading.
        if digits.startswith("0"):
            style.update(num_format=f"{digits}_)")
        else:
            style.update(num_format=digits, align="left", indent=1)
        self[key] = self._add(style)._get_xf_index()
        return self[key]


def _frame(sheet: Any, table: Table, widths: list[int], last: int, styles: _Styles) -> None:
    columns = table.columns
    sheet.set_default_row(LINE_POINTS + 3)
    sheet.set_row(0, LINE_POINTS * max(_heading(column)[1] for column in columns) + 6)
    for at, column in enumerate(columns):
        sheet.write_string(0, at, column.title, styles.headings[column.far])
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


def _heading(column: Column) -> tuple[int, int]:
    """The width that a title needs beside its filter button, and its lines then."""
    width = width_of(column.title)
    words = [len(word) for word in column.title.split() if word.isascii()]
    if width <= 12:
        return max(_NARROWEST, width + 5), 1
    lines = 2 if width <= 18 else _HEADING_LINES
    return max(*words, 0, math.ceil(width / lines) + 2) + 4, lines
