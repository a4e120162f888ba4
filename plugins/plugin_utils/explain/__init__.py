"""What a code or an id means, and what to do first, from the tables that the diagnosis itself reads."""

from __future__ import annotations

import difflib

from ..errors import InputError
from ..report.wording import check_language
from ..text import printable
from .entries import by_name, by_number, listed_numbers, say

__all__ = ["explain", "terms"]

_LONGEST = 200


def explain(term: str, language: str = "en") -> str:
    """Raises InputError, with the nearest names, for a term that means nothing here."""
    language = check_language(language)
    term = printable(term[:_LONGEST]).strip(" \t'\"`[]():,.，。：")
    # A finding's id starts with its rule.
    word = term.partition(":")[0].lower()
    names = by_name(language)
    entries = names.get(word) or by_number(word.upper(), language)
    entries = entries or [entry for name in names if name.partition(".")[2] == word for entry in names[name]]
    if not entries:
        known = {name.lower(): name for name in terms()}
        near = [name for name in known if len(word) > 2 and word in name][:5]
        near = near or difflib.get_close_matches(word, known, 5, 0.5)
        hint = say(language, "nearest", names=", ".join(known[name] for name in near)) if near else ""
        raise InputError(f"{say(language, 'unknown', term=term)} {hint}".strip())
    return "\n\n".join(
        "\n".join(
            (
                say(language, "heading", term=entry.term, kind=say(language, entry.kind)),
                say(language, "meaning", text=entry.meaning),
                say(language, "action", text=entry.action),
            )
        )
        for entry in dict.fromkeys(entries)
    )


def terms() -> list[str]:
    """Every name and number that is listed. Many more are known by their family."""
    return sorted({*by_name("en"), *listed_numbers()})
