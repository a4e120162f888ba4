"""The errors that are the user's to fix, as opposed to defects of the product."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class InputError(Exception):
    """A setting, file or call that cannot be used. The message names the place and the fix."""


def nearest_hint(word: object, valid: Iterable[str]) -> str:
    """Tell someone who mistyped `word` what they probably meant, or else what is allowed."""
    names = sorted(valid)
    close = difflib.get_close_matches(str(word), names, n=1)
    return f"did you mean '{close[0]}'?" if close else f"use one of: {', '.join(names)}"
