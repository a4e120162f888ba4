"""Removing collected evidence, and nothing that the product did not write."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..files import TEMPORARY_PREFIX, writing_to
from .bundle import MANIFEST, VISIT_FILE, list_bundles, read_bundle, visit_files

DEMO = "demo"
"""The folder under the output folder that holds the demo's bundles, apart from real ones."""


@dataclass
class Cleaned:
    bundles: int = 0
    kept: list[str] = field(default_factory=list)
    """What lay in or among the bundles and is someone else's."""


def clean(output: Path, dry_run: bool = False) -> Cleaned:
    """Delete the bundles under `output`, the demo's included. Reports stay."""
    cleaned = Cleaned()
    for bundle in [*list_bundles(output), *list_bundles(output / DEMO)]:
        if bundle.is_symlink():
            cleaned.kept.append(str(bundle))
            continue
        ours = _own_files(bundle)
        foreign = sorted(set(bundle.iterdir()) - set(ours))
        cleaned.bundles += 1
        cleaned.kept += map(str, foreign)
        if not dry_run:
            with writing_to(bundle):
                for file in ours:
                    file.unlink(missing_ok=True)
                if not foreign:
                    bundle.rmdir()
    return cleaned


def _own_files(bundle: Path) -> list[Path]:
    """The manifest comes last, so that a clean which is cut short can be run again."""
    files = [path for path in bundle.iterdir() if path.is_file() and not path.is_symlink()]
    try:
        named = {path for visit in read_bundle(bundle) for path in visit_files(bundle, visit.device.name)}
    except InputError:
        named = {path for path in files if VISIT_FILE.fullmatch(path.name)}
    return [*(path for path in files if path in named or path.name.startswith(TEMPORARY_PREFIX)), bundle / MANIFEST]
