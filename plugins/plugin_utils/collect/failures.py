"""Why a visit ended early, read from what ssh, sudo or Ansible said."""

from __future__ import annotations

import re
import time

from ..common.tables import load_table
from ..common.text import clean_terminal
from ..evidence.records import Capture, Problem

_MAX_DETAIL = 300


class VisitEnded(Exception):
    def __init__(self, problem: Problem, detail: str = "") -> None:
        super().__init__(problem.value)
        self.problem = problem
        self.detail = detail

    def capture(self, command: str) -> Capture:
        """Stands in the place of a command that was called for and gave nothing."""
        words = " ".join((self.detail or self.problem.value).split())
        return Capture(command, f"npuops: {words}\n", time.time(), problem=self.problem)


def explain(text: str, otherwise: Problem) -> VisitEnded:
    """The first problem of failures.yml that `text` shows, with the line that shows it."""
    text = re.sub(r"(?m)^debug\d: .*\n?", "", clean_terminal(text))
    for sign in load_table(__file__, "failures.yml"):
        found = re.search(rf"(?im)^.*(?:{sign['line']}).*", text)
        if found and re.search(sign.get("with", ""), text):
            return VisitEnded(Problem(sign["problem"]), found.group().strip())
    return VisitEnded(otherwise, last_words(text))


def last_words(text: str) -> str:
    return " / ".join([line.strip() for line in clean_terminal(text).split("\n") if line.strip()][-2:])


def shorten(detail: str) -> str:
    return detail if len(detail) <= _MAX_DETAIL else "..." + detail[-_MAX_DETAIL:]
