"""Reads BMCs and switches, many at once, each in one SSH session."""

from __future__ import annotations

import random
import re
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from ..errors import InputError
from ..evidence.bundle import write_visit
from ..evidence.records import Device, Problem, Visit
from .dialects import dialect_of
from .failures import VisitEnded
from .gate import login_credentials
from .logins import Login
from .progress import progress_line
from .run import Deadline, Run
from .script import Script
from .scrub import scrub_visit
from .shell import Shell
from .ssh import SshProcess, knock
from .ssh_command import Target, login_command

_PROGRESS_INTERVAL = 5.0
# A jump host drops some of the connections that arrive together (MaxStartups), before any login.
_CROWDED = re.compile(rb"Connection (?:closed|reset) by (?!UNKNOWN|remote host|peer).*by UNKNOWN", re.DOTALL)
_CROWDED_PAUSES = (0.5, 1, 2, 4)


class Access(NamedTuple):
    target: Target
    login: Login


def collect_all(run: Run, devices: Mapping[Device, Access | VisitEnded], show: Callable[[str], None]) -> int:
    """Store a visit for each device, and return how many ended early."""

    def collect(device: Device) -> bool:
        visit = visit_device(run, device, devices[device])
        write_visit(run.bundle, visit)
        return visit.problem is not None

    pool = ThreadPoolExecutor(run.sessions)
    try:
        # Switches take longest.
        futures = [pool.submit(collect, device) for device in sorted(devices, key=lambda each: each.kind != "switch")]
        pending = set(futures)
        while pending:
            done, pending = wait(futures, _PROGRESS_INTERVAL)
            failed = sum(future.result() for future in done)
            show(progress_line(run.language, len(done), len(futures), failed))
    finally:
        pool.shutdown(cancel_futures=True)
    return sum(future.result() for future in futures)


def visit_device(run: Run, device: Device, access: Access | VisitEnded) -> Visit:
    visit = Visit(device, time.time())
    if isinstance(access, VisitEnded):
        visit.problem, visit.detail = access.problem, access.detail
        return visit
    try:
        _read(run, visit, access)
    except VisitEnded as ended:
        visit.problem, visit.detail = ended.problem, ended.detail
    except InputError:
        raise
    except Exception as error:  # One device's surprise must not cost the evidence of the others.
        visit.problem, visit.detail = Problem.FAILED, f"{type(error).__name__}: {error}"
    return scrub_visit(visit, [access.login.password])


def _read(run: Run, visit: Visit, access: Access) -> None:
    options, dialect = run.options(visit.device), dialect_of(visit.device.kind)
    with ExitStack() as cleanup:
        ssh, deadline = _log_in(run, visit.device, access, cleanup)
        shell = cleanup.enter_context(closing(Shell(ssh, dialect)))
        try:
            shell.open(min(access.target.connect_timeout + options.command_timeout, deadline.left()))
        except VisitEnded as ended:
            raise VisitEnded(deadline.problem, ended.detail) if deadline.left() <= 0 else ended from None
        Script(shell, dialect, options, deadline, visit.captures).play()


def _log_in(run: Run, device: Device, access: Access, cleanup: ExitStack) -> tuple[SshProcess, Deadline]:
    target, login = access
    options = run.options(device)
    if login.password and re.search(r"[\r\n\0]", login.password):
        raise VisitEnded(Problem.NO_CREDENTIAL, "the password holds a line end; store it without one")
    credentials = login_credentials(device.kind, login.user or "", login.password or login.key_file or "")
    command = login_command(target, login, options.legacy_ssh)
    with closing(run.gate.enter(credentials, run.deadline.at, partial(knock, target, run.scratch))) as turn:
        deadline = run.device_deadline(device)
        pauses = list(_CROWDED_PAUSES)
        while True:
            ssh = cleanup.enter_context(SshProcess(command, run.scratch, login.password))
            try:
                ssh.log_in(min(target.connect_timeout + options.command_timeout, deadline.left()))
            except VisitEnded as ended:
                if pauses and not ssh.password_sent and _was_crowded_out(ssh, ended):
                    cleanup.close()
                    time.sleep(pauses.pop(0) * random.uniform(0.5, 1.5))
                    continue
                # Some devices refuse a password by hanging up.
                if ssh.password_sent and ended.problem is Problem.DISCONNECTED:
                    ended.problem = Problem.LOGIN_REFUSED
                if ended.problem in (Problem.LOGIN_REFUSED, Problem.PASSWORD_EXPIRED):
                    turn.refused(credentials)
                raise
            turn.worked(credentials)
            return ssh, deadline


def _was_crowded_out(ssh: SshProcess, ended: VisitEnded) -> bool:
    return ended.problem is Problem.DISCONNECTED and _CROWDED.search(ssh.stderr) is not None
