"""The npuops command, or any function, in a child that is short of something. It is a fork, so it starts at once."""

import ctypes
import os
import resource
import signal
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NamedTuple

import pytest

from ansible_collections.npuops.ascend.plugins.plugin_utils.cli.main import main
from ansible_collections.npuops.ascend.plugins.plugin_utils.cli.status import guarded

_NO_MOUNTS, _CRASH = 77, 99
_NEW_NAMESPACE, _PRIVATE_TREE, _BIND, _REMOUNT_READ_ONLY = 0x20000, 0x44000, 0x1000, 0x1021


class Ended(NamedTuple):
    status: int
    """Negative for a signal, such as that of the cap on CPU time."""
    text: str


def in_child(action, memory=400 << 20, seconds=20):
    """`action` may take `memory` more than the tests have, and `seconds` of CPU. Its errors end as the command's do."""
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as printed:
        child = os.fork()
        if not child:
            status = _CRASH
            try:
                sys.stdout = sys.stderr = printed
                signal.signal(signal.SIGINT, signal.default_int_handler)
                present = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
                cap(resource.RLIMIT_AS, present + memory)
                cap(resource.RLIMIT_CPU, seconds)
                status = guarded(action) or 0
            except SystemExit as end:
                status = end.code
            except BaseException:
                traceback.print_exc()
            finally:
                printed.flush()
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status == _NO_MOUNTS:
            pytest.skip("this account may not mount a file system")
        printed.seek(0)
        return Ended(status, printed.read())


def npuops(*words, before=lambda: None, **caps):
    def action():
        before()
        return main(list(map(str, words)))

    return in_child(action, **caps)


def cap(limit, value):
    resource.setrlimit(limit, (value, value))


def _mount(*calls):
    """In a mount namespace of the child's own, which ends with it."""
    libc = ctypes.CDLL(None)
    if libc.unshare(_NEW_NAMESPACE) or any(
        libc.mount(source, target, kind, ctypes.c_ulong(flags), options)
        for source, target, kind, flags, options in [(b"none", b"/", None, _PRIVATE_TREE, None), *calls]
    ):
        sys.exit(_NO_MOUNTS)


def small_disk(folder, size):
    folder.mkdir(exist_ok=True)
    _mount((b"tmpfs", bytes(folder), b"tmpfs", 0, b"size=%d" % size))


def read_only(folder):
    _mount((bytes(folder), bytes(folder), None, _BIND, None), (b"none", bytes(folder), None, _REMOUNT_READ_ONLY, None))
