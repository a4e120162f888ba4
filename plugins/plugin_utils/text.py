"""Bytes from devices and saved files, as the text that a person saw on the terminal."""

from __future__ import annotations

import codecs
import re
import unicodedata

_PAGER = re.compile(
    # VRP erases its pager by moving left over it, and prints the next row on the same line.
    # Terminal loggers may drop the escape byte, or the moves altogether.
    r" {0,2}---- More ----(?:\x1b?\[\d+D *\x1b?\[\d+D|\x08+ *\x08+|\r *\r(?!\n)| {42}| {16})?"
)
_WRAPPED_ECHO = " \x1b[1D"
_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-9A-B]|[=>])")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_PLAIN = b"\t\n" + bytes(range(0x20, 0x7F))
_SECRET_NAME = r"(?:passw(?:or)?d|secret|token|(?:api|access|secret)[-_]?key)"
_SECRET = re.compile(
    r"""((?:community|passw(?:or)?d|secret|\bkey)\w{0,20} ?= ?)(?:"[^"\n]{0,200}"|'[^'\n]{0,200}'|[^\s,;)]+)"""
    rf"""|({_SECRET_NAME}=['"]?)[^\s,;)&'"]{{6,}}"""
    rf"""|(--[\w-]{{0,20}}{_SECRET_NAME}(?:['"], ?['"]| +))[^\s,'"]+"""
    rf"""|({_SECRET_NAME}['"]: ?['"])[^'"]+"""
    r"""|(authorization['"]?: ?['"]?(?:bearer|basic) )[^\s,'"]+"""
    r"|(://[^\s/:@]{1,64}:)[^\s/@]{1,256}(?=@)"
    r"""|((?<![a-z0-9])[as]k['"]?[=:] ?['"]?)[\w/+]{8,}"""
    r"|(\bhf_)[a-z0-9]{20,}",
    re.IGNORECASE,
)
_MAY_BE_SECRET = re.compile("community|passw|secret|token|key|authorization|://|hf_|k['\"]?[=:]")
"""Each form of secret has one of these, and they are far quicker to look for."""


def decode(data: bytes) -> str:
    """Decode UTF-8, UTF-16 with a byte-order mark, or GBK; what fits none keeps its readable part."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    for encoding in ("utf-8-sig", "gb18030"):
        try:
            return data.decode(encoding)
        except UnicodeDecodeError:
            continue
    return data.decode("utf-8-sig", "replace")


def clean_terminal(text: str) -> str:
    """Drop pagers, colours and control characters. Lines end in LF and keep their numbers."""
    if text.isascii() and "---- More" not in text and not text.encode().translate(None, _PLAIN):
        return text
    if "---- More" in text:
        text = _PAGER.sub("", text)
    if "\x1b" in text:
        text = _ESCAPE.sub("", text.replace(_WRAPPED_ECHO, ""))
    if "\n" not in text:
        text = text.replace("\r", "\n")
    if "\x08" in text:
        text = _apply_backspaces(text)
    return _CONTROL.sub("", text).replace("\xa0", " ")


def mask_secrets(text: str) -> str:
    """An alarm may quote a password or an SNMP community, and a job's error a URL, a header or a command line."""
    if not _MAY_BE_SECRET.search(text.lower()):
        return text
    return _SECRET.sub(lambda match: f"{match[match.lastindex or 0]}***", text)


def printable(text: str) -> str:
    """One line that cannot steer a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def cells(text: str) -> int:
    """Columns on the screen, of which a Chinese character takes two."""
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def _apply_backspaces(text: str) -> str:
    kept: list[str] = []
    for character in text:
        if character != "\x08":
            kept.append(character)
        elif kept and kept[-1] != "\n":
            kept.pop()
    return "".join(kept)
