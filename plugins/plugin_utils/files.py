"""Writing under the output folder: private to the owner, and whole or not at all."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import InputError

DEFAULT_OUTPUT = "~/.npuops"
TEMPORARY_PREFIX = ".npuops-"


def output_folder(setting: str | None) -> Path:
    """The folder that `ascend_output` names."""
    return Path(os.path.abspath(os.path.expanduser(setting or DEFAULT_OUTPUT)))


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Turn a failure to write into an error that names the place."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {error.strerror or error}; free some space, or choose a folder that you may write to"
        ) from error


def make_folder(path: Path) -> Path:
    """Create `path` and its missing parents, for the owner alone."""
    with writing_to(path):
        for folder in reversed([path, *path.parents]):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, exist_ok=True)
    return path


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a stream whose content appears at `path` only once it is complete."""
    with writing_to(path):
        handle, temporary = tempfile.mkstemp(dir=path.parent, prefix=TEMPORARY_PREFIX)
        try:
            with os.fdopen(handle, "wb") as stream:
                yield stream
            os.replace(temporary, path)
        except BaseException:
            os.unlink(temporary)
            raise


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    """Write `text` with its line ends as they are, on every platform."""
    with replacing(path) as stream:
        stream.write(text.encode(encoding, "replace"))
