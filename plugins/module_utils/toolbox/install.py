"""Verifies a ToolBox package that has been copied to the host, runs it, and removes it."""

from __future__ import annotations

import contextlib
import hashlib
import os
import shutil
import signal
import subprocess
import tempfile
from typing import Any, Iterator

from ..bench.lock import take
from ..probe.reply import hand_in
from .software import DEFAULT_ROOT

_INTACT = "All good"
_MOST_OUTPUT = 8192


class Refused(Exception):
    """Its arguments are a key of the controller's wording, and the evidence."""


def main(plan: dict[str, Any]) -> None:
    # A lost connection must leave neither half an installation nor the package.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    problem, said = None, ""
    try:
        install(plan)
    except Refused as refusal:
        problem, said = refusal.args
    except OSError as error:
        problem, said = "not_copied", ascii(str(error))[1:-1]
    finally:
        with contextlib.suppress(OSError):
            os.unlink(plan["upload"])
    hand_in({"problem": problem, "said": said})


def install(plan: dict[str, Any]) -> None:
    home = plan["home"]
    # Beside the software, since /tmp may be small or forbid programs, and out of the login user's reach.
    with _locked(os.path.expanduser(plan["root"])), tempfile.TemporaryDirectory(prefix=".npuops-", dir=home) as folder:
        package = shutil.copyfile(plan["upload"], os.path.join(folder, plan["name"]))
        os.chmod(package, 0o700)
        digest = _sha256(package)
        if digest != plan["sha256"]:
            raise Refused("damaged_in_transit", digest)
        status, said = _run([package, "--check"], folder, plan["time_limit"])
        if status != 0 or _INTACT not in said:
            raise Refused("corrupt", said)
        place = [] if home == DEFAULT_ROOT and os.geteuid() == 0 else [f"--install-path={home}"]
        status, said = _run([package, f"--{plan['action']}", "--quiet", *place], folder, plan["time_limit"])
        if status != 0:
            raise Refused("install_failed", said)


@contextlib.contextmanager
def _locked(root: str) -> Iterator[None]:
    """An acceptance run holds the same lock for as long as it lasts."""
    descriptor = take(root)
    if descriptor is None:
        raise Refused("in_use", "")
    try:
        yield
    finally:
        os.close(descriptor)


def _sha256(path: str) -> str:
    digest = hashlib.sha256()
    with open(path, "rb") as stream:
        for chunk in iter(lambda: stream.read(2**20), b""):
            digest.update(chunk)
    return digest.hexdigest()


def _run(command: list[str], folder: str, time_limit: float) -> tuple[int | None, str]:
    """The output goes to a file, which needs no reader, and comes back as Latin-1 like the probe's."""
    with tempfile.TemporaryFile(dir=folder) as output:
        try:
            child = subprocess.Popen(
                command,
                cwd=folder,
                env=dict(os.environ, LC_ALL="C", TMPDIR=folder),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            return None, f"cannot be started: {error.strerror}"
        try:
            status = child.wait(time_limit)
        except subprocess.TimeoutExpired:
            os.killpg(child.pid, signal.SIGKILL)
            return None, f"{command[1]} did not end within {time_limit:g} s"
        output.seek(max(0, os.fstat(output.fileno()).st_size - _MOST_OUTPUT))
        return status, output.read().decode("latin-1")
