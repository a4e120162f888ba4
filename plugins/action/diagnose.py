"""Judges evidence and writes the report."""

from __future__ import annotations

from pathlib import Path
from typing import Any, ClassVar

from ..plugin_utils.collect.options import read_device
from ..plugin_utils.diagnosis import diagnose
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.records import Device, DeviceKind
from ..plugin_utils.handover import hand_over
from ..plugin_utils.report.baseline import save_baseline
from ..plugin_utils.report.store import REPORT, save_report
from ..plugin_utils.report.summary import render_summary
from ..plugin_utils.settings import Settings, check_groups, read_settings
from ._base import LibraryAction
from ._inventory import Inventory

_GROUPS: dict[DeviceKind, str] = {"host": "npu_hosts", "bmc": "bmcs", "switch": "switches"}
_SETTINGS = ("inputs", "output", "profile", "language", "max_age", "fail_on", "lld", "cabling", "job", "save_baseline")


class ActionModule(LibraryAction):
    ARGUMENTS: ClassVar[dict[str, Any]] = {
        "inputs": {"type": "raw"},
        "output": {"type": "str"},
        "profile": {"type": "str"},
        "language": {"type": "str"},
        "max_age": {"type": "raw"},
        "fail_on": {"type": "raw"},
        "lld": {"type": "str"},
        "cabling": {"type": "str"},
        "job": {"type": "raw"},
        "save_baseline": {"type": "str"},
        "bundle": {"type": "str"},
        "playbook": {"type": "str", "default": "diagnose", "choices": ["diagnose", "triage", "acceptance", "demo"]},
        "validate_only": {"type": "bool", "default": False},
    }

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        settings, playbook = _settings(arguments), arguments["playbook"]
        if arguments["validate_only"]:
            if playbook == "triage":
                check_groups(task_vars["groups"], _GROUPS.values())
            return {}
        bundle = Path(arguments["bundle"]) if arguments["bundle"] else None
        inventory = [] if bundle else self._devices(task_vars)
        report = diagnose(settings, playbook, inventory, bundle, simulated=playbook == "demo")
        folder = save_report(report, settings.output)
        summary = render_summary(report, str(folder))
        if not hand_over(playbook, report["verdict"], summary):
            self.show(summary)
        result = {"verdict": report["verdict"], "drain": report["drain"], "report": str(folder / REPORT)}
        try:
            save_baseline(report, settings.save_baseline)
        except InputError as error:
            return {**result, "failed": True, "msg": str(error)}
        if report["verdict"] in settings.fail_on:
            result.update(failed=True, msg=f"the verdict is {report['verdict']}, which ascend_fail_on names")
        return result

    def check(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        _settings(arguments)
        return {"skipped": True, "msg": "check mode writes no report"}

    def _devices(self, task_vars: dict[str, Any]) -> list[Device]:
        inventory, in_play = Inventory(self, task_vars, _GROUPS["host"]), set(task_vars["ansible_play_hosts_all"])
        devices = []
        for kind, group in _GROUPS.items():
            for name in filter(in_play.__contains__, task_vars["groups"].get(group, ())):
                try:
                    devices.append(read_device(name, kind, inventory.variables(name)))
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
        return devices


def _settings(arguments: dict[str, Any]) -> Settings:
    given = {name: arguments[name] for name in _SETTINGS}
    if arguments["playbook"] == "acceptance":
        given["fail_on"] = given["fail_on"] or "faulty,incomplete"
    return read_settings(**given)
