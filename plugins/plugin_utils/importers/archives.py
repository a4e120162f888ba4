"""Unpacking tar and zip archives into scratch space, within limits."""

from __future__ import annotations

import gzip
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import IO, cast

MAX_ENTRY_BYTES = 512 << 20
MAX_TOTAL_BYTES = 16 << 30
MAX_ENTRIES = 500_000
MAX_NESTING = 5

_SIGNATURES = (b"PK\x03\x04", b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_DAMAGE = (
    OSError,
    EOFError,
    ValueError,
    RuntimeError,  # zipfile's answer to an encrypted entry or an unknown compression method
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
)


@dataclass
class Budget:
    """What one input may still unpack, however deep its archives nest."""

    bytes_left: int = MAX_TOTAL_BYTES
    entries_left: int = MAX_ENTRIES


@dataclass(frozen=True)
class Refusal:
    entry: str
    """Empty when the archive as a whole is meant."""
    reason: str
    """A key of `inputs` in the report's wording."""
    detail: str = ""


@dataclass(frozen=True)
class _Entry:
    name: str
    size: int
    open: Callable[[], IO[bytes]] | None
    """None for a link or a device file."""


def is_archive(head: bytes) -> bool:
    """Judge by the first 512 bytes; names tell nothing."""
    return head.startswith(_SIGNATURES) or head[257:262] == b"ustar"


def unpack(archive: Path, folder: Path, budget: Budget) -> list[Refusal]:
    """Write the archive's regular files under `folder`. What was read before any damage is kept."""
    refusals: list[Refusal] = []
    try:
        for entry in _entries(archive):
            budget.entries_left -= 1
            if budget.entries_left < 0:
                return [*refusals, Refusal(entry.name, "too_many_entries", f"{MAX_ENTRIES:,}")]
            if entry.size > budget.bytes_left:
                return [*refusals, Refusal(entry.name, "too_large", f"{MAX_TOTAL_BYTES >> 30} GiB")]
            refusal = _extract(entry, folder, budget)
            refusals += [refusal] if refusal else []
    except _DAMAGE as error:
        refusals.append(Refusal("", "damaged", str(error)))
    return refusals


def _entries(archive: Path) -> Iterator[_Entry]:
    with archive.open("rb") as stream:
        head = stream.read(2)
    if head == b"PK":
        yield from _zip_entries(archive)
    elif head == b"\x1f\x8b" and not tarfile.is_tarfile(archive):
        yield _Entry(archive.stem, 0, lambda: cast("IO[bytes]", gzip.open(archive)))  # noqa: SIM115
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if not member.isdir():
                    opener = cast("Callable[[], IO[bytes]]", partial(tar.extractfile, member))
                    yield _Entry(member.name, member.size, opener if member.isfile() else None)


def _zip_entries(archive: Path) -> Iterator[_Entry]:
    with zipfile.ZipFile(archive) as bundle:
        for info in bundle.infolist():
            if not info.is_dir():
                link = stat.S_ISLNK(info.external_attr >> 16)
                yield _Entry(info.filename, info.file_size, None if link else partial(bundle.open, info))


def _extract(entry: _Entry, folder: Path, budget: Budget) -> Refusal | None:
    # Read as a Windows path, a name shows both kinds of separator and any drive.
    path = PureWindowsPath(entry.name)
    if path.anchor or ".." in path.parts or not path.parts:
        return Refusal(entry.name, "outside")
    if entry.open is None:
        return Refusal(entry.name, "link")
    too_large = Refusal(entry.name, "too_large", f"{MAX_ENTRY_BYTES >> 20} MiB")
    if entry.size > MAX_ENTRY_BYTES:
        budget.bytes_left -= entry.size  # Skipping an entry of a tar still costs its decompression.
        return too_large
    target = folder.joinpath(*(part.replace(":", "_") for part in path.parts))
    target.parent.mkdir(parents=True, exist_ok=True)
    room = min(MAX_ENTRY_BYTES, budget.bytes_left)
    with entry.open() as source, target.open("wb") as sink:
        while room >= 0 and (chunk := source.read(1 << 20)):
            room -= len(chunk)
            budget.bytes_left -= sink.write(chunk)
    if room < 0:
        target.unlink()
        return too_large
    return None
