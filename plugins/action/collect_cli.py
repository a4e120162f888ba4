"""Reads all BMCs and switches of a run."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.collect import background
from ..plugin_utils.collect.failures import VisitEnded
from ..plugin_utils.collect.run import Run
from ..plugin_utils.collect.sessions import Access, collect_all
from ..plugin_utils.collect.ssh import ending_ssh_on_signals
from ..plugin_utils.common.errors import InputError
from ..plugin_utils.evidence.records import Device, Problem
from ._collecting import CollectAction
from ._inventory import Inventory


class ActionModule(CollectAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {**CollectAction.ARGUMENTS, "background": {"type": "bool", "default": False}}

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        if not self._task.delegate_to:
            # The task's context would hold the first device's password, and pass for that of -k.
            raise InputError("collect_cli needs `run_once: true` and `delegate_to: localhost`; add them to the task")
        run = Run(Path(arguments["run"]))
        count = len(run.devices("bmc", "switch"))
        if arguments["background"]:
            if background.may_overlap(run) and not background.has_started(run):
                # A task runs in a child of ansible-playbook.
                background.start(run, self._accesses(run, task_vars), owner=os.getppid())
            return {"devices": count}
        if background.has_started(run):
            return {"devices": count, "problems": background.wait(run, self.show)}
        devices = self._accesses(run, task_vars)
        with ending_ssh_on_signals():
            return {"devices": count, "problems": collect_all(run, devices, self.show)}

    def _accesses(self, run: Run, task_vars: dict[str, Any]) -> dict[Device, Access | VisitEnded]:
        inventory = Inventory(self, task_vars, run.host_group, run.control_group)
        devices: dict[Device, Access | VisitEnded] = {}
        for device in run.devices("bmc", "switch"):
            try:
                devices[device] = inventory.access(device.name, device.kind, run.options(device).share_login)
            except VisitEnded as ended:
                devices[device] = ended
            except InputError as error:
                devices[device] = VisitEnded(Problem.FAILED, str(error))
        return devices
