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
from .gate import PATIENCE, login_credentials
from .logins import Login
from .progress import progress_line
from .run import Deadline, Run
from .script import Script
from .scrub import scrub_visit
from .shell import Shell
from .ssh import CROWDED_OUT, SshProcess, knock
from .ssh_command import Target, login_command

_PROGRESS_INTERVAL = 5.0
# A jump host drops some of the connections that arrive together (MaxStartups), before any login.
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
    if re.search(r"[\r\n\0]", access.login.password or ""):
        raise VisitEnded(Problem.NO_CREDENTIAL, "the password holds a line end; store it without one")
    command = login_command(access.target, access.login, run.options(device).legacy_ssh)
    for pause in _CROWDED_PAUSES:
        try:
            return _attempt(run, device, access, command, cleanup)
        except VisitEnded as ended:
            if ended.problem is not Problem.JUMP_HOST or ended.detail != CROWDED_OUT:
                raise
        cleanup.close()
        time.sleep(pause * random.uniform(0.5, 1.5))
    return _attempt(run, device, access, command, cleanup)


def _attempt(
    run: Run, device: Device, access: Access, command: list[str], cleanup: ExitStack
) -> tuple[SshProcess, Deadline]:
    target, login = access
    credentials = login_credentials(device.kind, login.user or "", login.password or login.key_file or "")
    turn = run.gate.enter(credentials, run.deadline.at, partial(knock, target, run.scratch))
    try:
        deadline = run.device_deadline(device)
        timeout = min(target.connect_timeout + run.options(device).command_timeout, deadline.left())
        ssh = cleanup.enter_context(SshProcess(command, run.scratch, login.password))
        if turn.on_trial and timeout > PATIENCE and not ssh.connect(PATIENCE):
            turn.close()
            if not ssh.connect(timeout - PATIENCE):
                raise VisitEnded(Problem.NO_ANSWER, "the login did not finish in time")
            if not ssh.logged_in:
                turn = run.gate.enter(credentials, run.deadline.at, knock=lambda: None)
        ssh.log_in(timeout)
        turn.worked(credentials)
    except VisitEnded as ended:
        if ended.problem in (Problem.LOGIN_REFUSED, Problem.PASSWORD_EXPIRED):
            turn.refused(credentials)
        raise
    finally:
        turn.close()
    return ssh, deadline
