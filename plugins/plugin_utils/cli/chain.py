"""Reading a line of commands, checking all of it, and running it."""

from __future__ import annotations

import os
import shlex
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from ..common.errors import InputError
from . import helping
from .arguments import FLAGS
from .commands import COMMANDS, subcommand
from .session import Session
from .status import worst
from .wording import hint, say

NAMES = (*COMMANDS, *FLAGS)
_ALIASES = {"quit": "exit", "?": "help", "？": "help", "cls": "clear"}
_ASKING = ("?", "？", "-h", "--help")
_PROGRAMS = ("npuops", "ascend-fd-tk", ">>>")
"""A line that is pasted from a runbook may start with one of these."""


class Step(NamedTuple):
    name: str
    value: str = ""
    options: tuple[str, ...] = ()


def split(line: str, language: str) -> list[str]:
    """As a shell would, but a backslash is an ordinary character, as in Windows paths."""
    if line.lstrip().startswith("#"):
        return []
    lexer = shlex.shlex(line.replace("“", '"').replace("”", '"'), posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    lexer.whitespace += "\u3000\xa0"
    try:
        words = list(lexer)
    except ValueError:
        raise InputError(say(language, "errors", "quote")) from None
    return words[1:] if words and words[0] in _PROGRAMS else words


def read(words: Sequence[str], session: Session) -> list[Step]:
    rest, steps = list(words), []
    while rest:
        word = rest.pop(0)
        name = _ALIASES.get(word.lower(), word.lower())
        if name not in NAMES:
            # A pasted line of conn.ini is not repeated.
            raise session.refusal("unknown", word=word.partition("=")[0], hint=hint(word, NAMES, session.language))
        if rest and rest[0] in _ASKING:
            steps.append(Step("help", name))
            del rest[0]
        elif name in FLAGS:
            return [*steps, Step(name, options=tuple(rest))]
        else:
            value = _take_value(name, rest, session)
            steps.append(Step(name, value, _take_options(rest, session) if COMMANDS[name].options else ()))
    return steps


def check(steps: Sequence[Step], session: Session) -> None:
    perform(steps, session.rehearsal())


def run(steps: Sequence[Step], session: Session) -> int:
    """A verdict does not end the chain; an error does."""
    check(steps, session)
    return perform(steps, session)


def perform(steps: Sequence[Step], session: Session) -> int:
    statuses = []
    for step in steps:
        if session.over:
            break
        if not set(step.options).isdisjoint(_ASKING[2:]):
            if session.live:
                helping.detail(step.name, session.language)
            continue
        if step.name in FLAGS:
            statuses.append(subcommand(session, step.name, step.options))
        else:
            statuses.append(COMMANDS[step.name].run(session, step.value, step.options))
    return worst(statuses)


def _take_value(name: str, rest: list[str], session: Session) -> str:
    command = COMMANDS[name]
    if not command.value:
        return ""
    optional = command.value.startswith("[")
    if name == "help" and rest:
        return rest.pop(0)
    next_is_command = rest and rest[0] in NAMES and name != "unset" and (optional or not os.path.exists(rest[0]))
    if not rest or not rest[0] or rest[0].startswith("-") or next_is_command:
        if optional:
            return ""
        raise session.refusal("no_value", name=name, value=command.value)
    # A path with spaces needs no quotes.
    most = next((at for at, word in enumerate(rest) if at and word in COMMANDS), len(rest))
    for count in range(min(most, 16), 1, -1):
        joined = " ".join(rest[:count])
        for path in (joined, joined.replace("\\ ", " ")):
            if os.path.exists(os.path.expanduser(path)):
                del rest[:count]
                return path
    return rest.pop(0)


def _take_options(rest: list[str], session: Session) -> tuple[str, ...]:
    options: list[str] = []
    if rest and rest[0].startswith("-"):
        while rest and not (rest[0] in COMMANDS and ("_" in rest[0] or not options[-1].startswith("--"))):
            word = rest.pop(0)
            if "_" in word and not os.path.exists(word) and get_close_matches(word, COMMANDS, cutoff=0.85):
                raise session.refusal("unknown", word=word, hint=hint(word, COMMANDS, session.language))
            options.append(word)
    return tuple(options)
