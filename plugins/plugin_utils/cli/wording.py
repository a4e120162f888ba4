"""The console's words, and how they are put on the screen."""

from __future__ import annotations

import locale
import os
import re
import shutil
import sys
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any

from ..common.tables import load_table
from ..common.text import cells, printable_lines

_WORD = re.compile(r"(?:[!-~]+|.)[，。；：、）？]* *")


def say(language: str, group: str, key: str, /, **values: Any) -> str:
    return str(load_table(__file__, "wording.yml")[group][key][language]).format_map(values)


def language_of(name: str) -> str:
    return "zh" if name.strip().lower().startswith(("zh", "chinese", "中文")) else "en"


def locale_language() -> str:
    named = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    return language_of(named or (os.name == "nt" and locale.getlocale()[0]) or "")


def hint(word: str, names: Iterable[str], language: str) -> str:
    close = get_close_matches(word.lower(), list(names), n=1)
    return say(language, "errors", "nearest", name=close[0]) if close else say(language, "errors", "see_help")


def is_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb"


def columns() -> int:
    return max(40, shutil.get_terminal_size().columns - 1)


def wrap(text: str, width: int) -> list[str]:
    """Wrap by columns, of which a Chinese character takes two. A path is never broken."""
    lines = []
    for paragraph in printable_lines(text).split("\n"):
        lines.append("")
        indent = "    " if paragraph.startswith(" ") else ""
        for word in _WORD.findall(paragraph):
            if lines[-1].strip() and cells(lines[-1] + word.rstrip()) > width:
                lines.append(indent)
            lines[-1] += word
    return [line.rstrip() for line in lines]


def show(text: str) -> None:
    print("\n".join(wrap(text, columns())) if sys.stdout.isatty() else printable_lines(text), flush=True)


def show_pairs(pairs: Iterable[tuple[str, str]], indent: int) -> None:
    for name, text in pairs:
        for number, line in enumerate(wrap(text, columns() - indent)):
            left = "" if number else f"  {name} "
            print(left + " " * (indent - cells(left)) + line)
