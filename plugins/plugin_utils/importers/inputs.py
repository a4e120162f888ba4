"""Walking the files, folders and archives that the user named, and telling each by its content."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..evidence.bundle import is_bundle, read_bundle
from ..evidence.clean import DEMO
from ..evidence.records import VisitRef
from ..text import decode
from .archives import MAX_ENTRY_BYTES, MAX_NESTING, Budget, Refusal, is_archive, unpack
from .saved import SavedFiles

MAX_FILE_BYTES = MAX_ENTRY_BYTES
_REPORT_CSV = re.compile(r"diag_report_\d{8}_\d{6}\.csv")


@dataclass
class Inputs:
    visits: list[VisitRef] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    """What was asked for and could not be read. Each makes the verdict incomplete."""
    ignored: list[str] = field(default_factory=list)
    """Files inside folders and archives that hold nothing known."""


def read_inputs(paths: Sequence[Path], scratch: Path) -> Inputs:
    """Inputs are only read. Archives are unpacked under `scratch`, which must outlive the visits."""
    walker = _Walker(scratch)
    for path in paths:
        before = walker.progress()
        walker.budget = Budget()
        walker.visit(path, str(path), 0)
        if walker.progress() == before:
            walker.inputs.refused.append(Refusal(str(path), "nothing_known"))
            walker.inputs.ignored = [name for name in walker.inputs.ignored if name != str(path)]
    walker.inputs.visits += map(VisitRef.of, walker.saved.visits())
    return walker.inputs


class _Walker:
    def __init__(self, scratch: Path) -> None:
        self.inputs = Inputs()
        self.saved = SavedFiles()
        self.budget = Budget()
        self._scratch = scratch
        self._archives = 0
        self._recognised = 0
        self._seen: dict[str, bool] = {}
        self._bundles: set[tuple[str, float | None]] = set()

    def progress(self) -> int:
        return self._recognised + len(self.inputs.refused)

    def visit(self, path: Path, name: str, nesting: int) -> None:
        """`name` is the path as the user knows it, also for what lies inside an archive."""
        real = os.path.realpath(path)
        if real in self._seen:
            self._recognised += self._seen[real]
            return
        self._seen[real] = False
        before = self.progress()
        try:
            if path.is_dir():
                self._folder(path, name, nesting)
            elif path.is_file():
                self._file(path, name, nesting)
            else:
                self.inputs.refused.append(Refusal(name, "not_a_file" if path.exists() else "no_such_file"))
        except OSError as error:
            self.inputs.refused.append(Refusal(name, "cannot_open", error.strerror or str(error)))
        except InputError as error:
            self.inputs.refused.append(Refusal(name, "damaged", str(error)))
        self._seen[real] = self.progress() > before

    def _folder(self, folder: Path, name: str, nesting: int) -> None:
        if is_bundle(folder):
            # The same bundle may come twice, as a folder and in an archive.
            visits = [ref for ref in read_bundle(folder) if (ref.device.name, ref.time) not in self._bundles]
            self._bundles.update((ref.device.name, ref.time) for ref in visits)
            self.inputs.visits += visits
            self._recognised += 1
            return
        children = sorted(folder.iterdir())
        if (folder / "report.json").is_file() and any(_REPORT_CSV.fullmatch(child.name) for child in children):
            return
        is_output = (folder / "latest-demo").exists()
        for child in children:
            if not (child.name.startswith(".") or child.name == "__MACOSX" or (is_output and child.name == DEMO)):
                self.visit(child, f"{name.rstrip('/')}/{child.name}", nesting)

    def _file(self, path: Path, name: str, nesting: int) -> None:
        with path.open("rb") as stream:
            head = stream.read(512)
        if is_archive(head):
            self._archive(path, name, nesting)
        elif path.stat().st_size > MAX_FILE_BYTES:
            self.inputs.refused.append(Refusal(name, "too_large", f"{MAX_FILE_BYTES >> 20} MiB"))
        elif _is_text(head) and self.saved.add(decode(path.read_bytes()), name):
            self._recognised += 1
        else:
            self.inputs.ignored.append(name)

    def _archive(self, path: Path, name: str, nesting: int) -> None:
        if nesting >= MAX_NESTING:
            self.inputs.refused.append(Refusal(name, "too_deep", str(MAX_NESTING)))
            return
        self._archives += 1
        folder = self._scratch / str(self._archives)
        folder.mkdir()
        for refusal in unpack(path, folder, self.budget):
            entry = f"{name}/{refusal.entry}" if refusal.entry else name
            self.inputs.refused.append(Refusal(entry, refusal.reason, refusal.detail))
        self._folder(folder, name, nesting + 1)


def _is_text(head: bytes) -> bool:
    """Terminal logs hold the odd NUL; only UTF-16 and binary files are full of them."""
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or head.count(0) <= len(head) // 8
