"""Reads one NPU host through Ansible's own connection."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..plugin_utils.collect.hosts import FROZEN, prepare_for_forks, visit_host
from ..plugin_utils.collect.progress import say
from ..plugin_utils.collect.run import Run
from ..plugin_utils.common.errors import InputError
from ..plugin_utils.common.handover import note_progress
from ..plugin_utils.evidence.bundle import write_visit
from ..plugin_utils.evidence.records import Problem
from ._collecting import CollectAction
from ._host import HostAction

# Ansible imports an action once, and then forks for each host.
prepare_for_forks()


class ActionModule(HostAction, CollectAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        run, name = Run(Path(arguments["run"])), task_vars["inventory_hostname"]
        device = run.device(name)
        if device is None or device.kind != "host":
            raise InputError(f"{name} is not an NPU host of this run; limit the task to the group {run.host_group}")
        visit = visit_host(run, device, self.access(task_vars))
        self.hang_up(frozen=visit.detail == FROZEN)
        write_visit(run.bundle, visit)
        note_progress("host")
        result: dict[str, Any] = {"commands": len(visit.captures), "problem": visit.problem and visit.problem.value}
        if visit.problem:
            # With braces, the host's words could be taken for a template.
            words = [say(visit.problem.value, run.language), re.sub(r"[{}]", "", visit.detail)]
            result["msg"] = ": ".join(filter(None, words))
            if not visit.captures:
                result["unreachable"] = True
        if visit.problem is Problem.NOT_RESTORED:
            commands = "; ".join(each.command for each in visit.captures if each.problem is Problem.NOT_RESTORED)
            self.show(say("restore", run.language, name=name, commands=commands))
            result["failed"] = True
        return result
