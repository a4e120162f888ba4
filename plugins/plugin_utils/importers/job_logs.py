"""Job logs among the inputs: which files they are, whose they are, and the lines that matter."""

from __future__ import annotations

import gzip
import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, cast

from ...module_utils.logscan.kinds import CONSOLE, DATA, has_job_output, is_prose, kind_of
from ...module_utils.logscan.scan import scan
from ..common.cores import spread
from ..common.shortages import raise_shortage
from ..common.text import decode
from ..evidence.logs import PROCESS_KINDS, LogFile
from .archives import allowance, is_archive
from .dumps.files import InputFile, Place, place_of, stem
from .log_hosts import is_in_layout, name_hosts
from .secrets import is_sensitive

Keywords = Mapping[str, Sequence[str]]

SHARED_KINDS = ("slog_device", "slog_os", "slog_host", "hisi_logs", "port_metrics", "lcne", "bmc")
"""The rules for hardware read these too."""
_SAMPLE = 1 << 16
_LARGEST_SAVED = 8 << 20
"""A larger file with a job's output in it is not searched for commands."""
_BYTES_PER_PROCESS = 16 << 20
_GZIP = b"\x1f\x8b"
_LOG_NAME = re.compile(r"\.(?:log|out|err)(?:[.-]\d+)?(?:\.gz)?$", re.IGNORECASE)
_SNAPSHOT = re.compile(r"npu_info_(?:before|after)\.txt", re.IGNORECASE)
_TOOL_FAILURE = re.compile(rb"dcmi mod\w+ initiali[sz]ed? failed")


@dataclass
class _Candidate:
    kind: str | None
    is_named: bool
    """Its path gives its kind."""
    is_direct: bool
    """The user named this very file."""
    has_job_output: bool
    root: Place
    host: str = ""


class JobLogs:
    """Looks at all files first, since a host's name depends on the folders beside its own."""

    def __init__(self, files: Sequence[InputFile], roots: Sequence[Path], keywords: Keywords | None) -> None:
        self._keywords = keywords
        self._read: dict[InputFile, LogFile] = {}
        self._files: dict[InputFile, _Candidate] = {}
        places = {place_of(str(root)) for root in roots}
        by_root: dict[Place, dict[Place, str]] = defaultdict(dict)
        for file in files:
            root = next((file.place[:end] for end in range(len(file.place) + 1) if file.place[:end] in places), None)
            if candidate := _look_at(file, root or file.place):
                self._files[file] = candidate
                if candidate.kind or _SNAPSHOT.fullmatch(file.place[-1]):
                    by_root[candidate.root][file.place] = candidate.kind or ""
        hosts = {place: host for root, kinds in by_root.items() for place, host in name_hosts(root, kinds).items()}
        for file, candidate in self._files.items():
            is_alone = candidate.is_direct and not is_in_layout(file.place)
            if is_alone and (not candidate.is_named or candidate.kind in CONSOLE):
                candidate.host = PurePath(stem(file.place[-1])).stem
            else:
                candidate.host = hosts.get(file.place, "")
        self._adopt_plain_logs()

    def _adopt_plain_logs(self) -> None:
        """Beside a job's logs, any other `.log` is its output, however dull."""
        folders: dict[Place, str] = {}
        for file, one in self._files.items():
            names = [stem(part) for part in file.place[:-1]]
            if one.kind in PROCESS_KINDS and one.host in names and not one.is_direct:
                folders[file.place[: len(names) - names[::-1].index(one.host)]] = one.host
        for file, one in self._files.items():
            if not one.kind and _LOG_NAME.search(file.place[-1]) and not is_in_layout(file.place):
                above = (folders.get(file.place[:end]) for end in range(len(file.place), 0, -1))
                if host := next(filter(None, above), None):
                    one.kind, one.host = "stdout", host

    def may_be_saved(self, file: InputFile) -> bool:
        """Whether the file may also hold what the rules for hardware read."""
        one = self._files.get(file)
        if one is None or one.kind is None or one.kind in SHARED_KINDS:
            return True
        if one.has_job_output and file.path.stat().st_size > _LARGEST_SAVED:
            return False
        if one.kind == "stdout":
            # `worker-3.log` may as well be a terminal log from that host.
            return one.is_direct or not (one.is_named and one.has_job_output)
        return not one.is_named and (one.is_direct or one.kind != "plog")

    def device_of(self, file: InputFile) -> str | None:
        """The host that the file's hardware evidence belongs to, if its folders tell."""
        one = self._files.get(file)
        if one is None or one.kind == "stdout" or not (one.is_named or one.kind is None):
            return None
        is_placed = is_in_layout(file.place) or (one.kind == "port_metrics" and not one.is_direct)
        return one.host if one.host and is_placed else None

    def read_ahead(self) -> None:
        """Scan, on every core, the files that can be nothing but logs."""
        files = [file for file, one in self._files.items() if one.is_named and one.kind in PROCESS_KINDS]
        processes = sum(file.path.stat().st_size for file in files if file.path.exists()) // _BYTES_PER_PROCESS
        if processes > 1:
            self._read = {file: log for file, log in zip(files, spread(self._try, files, processes)) if log}

    def _try(self, file: InputFile) -> LogFile | None:
        with suppress(Exception):  # `read` meets it again, and its caller reports it
            return self.read(file, False)
        return None

    def read(self, file: InputFile, is_saved: bool) -> LogFile | None:
        """`is_saved` says that the file was read as a dump or as saved command output."""
        if file in self._read:
            return self._read.pop(file)
        one = self._files.get(file)
        if one is None or one.kind is None:
            return None
        if is_saved and not (one.has_job_output if one.kind == "stdout" else one.is_named):
            return None
        with _open(file.path) as stream:
            most = allowance(file.path.stat().st_size) if isinstance(stream, gzip.GzipFile) else None
            lines, unread = scan(stream, one.kind, self._keywords, most=most)
        if one.kind in ("lcne", "bmc"):
            lines = [(number, text) for number, text in lines if not is_sensitive(text)]
        if not one.is_named and not any(text.strip() for _, text in lines):
            return None
        # What was unpacked bears the time of unpacking.
        modified = file.path.stat().st_mtime if file.path == Path(file.name) else None
        return LogFile(one.host, file.name, one.kind, lines, modified, unread=unread)


def is_streamed(path: Path, name: str, is_direct: bool, is_large: bool) -> bool:
    """Whether this is a log to read as it lies, although it is packed or too large for the other readers."""
    head = _head(path)
    if is_archive(head) or not _is_text(head):
        return False
    kind = kind_of(name, b"")
    if is_large:
        return bool(kind_of(name, head) or (is_direct and head) or _LOG_NAME.search(name))
    return kind is not None and kind not in (*SHARED_KINDS, "stdout")


def _look_at(file: InputFile, root: Place) -> _Candidate | None:
    is_unpacked = file.lower[-2:-1] == (file.lower[-1] + ".gz",)
    place = (*file.place[:-2], file.place[-1]) if is_unpacked else file.place
    is_direct = len(place) == len(root)
    # Folders far above the input say nothing of it.
    path = "/".join(place[max(len(root) - 6, 0) :])
    if is_prose(path) and not is_direct:
        return None
    kind = kind_of(path, b"")
    if kind and kind != "stdout":
        return _Candidate(kind, True, is_direct, False, root) if _is_log(_head(file.path, 512)) else None
    head = _head(file.path)
    if is_archive(head) or not _is_text(head):
        return None
    sample = head + _tail(file.path)
    if head.startswith((b"\xff\xfe", b"\xfe\xff")):
        head = sample = decode(head).encode()
    is_job = has_job_output(sample) or (is_direct and bool(_TOOL_FAILURE.search(sample)))
    if kind:
        return _Candidate(kind, True, is_direct, is_job, root)
    kind = kind_of(path, head)
    # A paste may hold anything, lines of plog included.
    if (kind in (None, "plog") if is_direct else kind is None and is_job) and not _SNAPSHOT.fullmatch(place[-1]):
        kind = "stdout"
    return _Candidate(kind, False, is_direct, is_job and kind not in DATA, root)


def _open(path: Path) -> IO[bytes]:
    with path.open("rb") as stream:
        is_packed = stream.read(2) == _GZIP
    return cast("IO[bytes]", gzip.open(path)) if is_packed else path.open("rb")


def _head(path: Path, size: int = _SAMPLE) -> bytes:
    """Empty if the file cannot be read; reading it in earnest then says why."""
    try:
        with _open(path) as stream:
            return stream.read(size)
    except (OSError, EOFError, zlib.error) as error:
        raise_shortage(error)
        return b""


def _tail(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            stream.seek(max(path.stat().st_size - _SAMPLE, _SAMPLE))
            return stream.read()
    except OSError as error:
        raise_shortage(error)
        return b""


def _is_log(head: bytes) -> bool:
    """For a file with a log's name, which may also be a hole at its start."""
    return not is_archive(head) and (_is_text(head) or not head.strip(b"\0"))


def _is_text(head: bytes) -> bool:
    """A log that was truncated while open starts with a run of NUL."""
    start = head.lstrip(b"\0")[:512] or head
    return head.startswith((b"\xff\xfe", b"\xfe\xff")) or start.count(0) <= len(start) // 8
