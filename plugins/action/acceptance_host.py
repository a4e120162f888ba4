"""One round's request to one host, through Ansible's own connection."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ansible import constants

from ..plugin_utils.campaign.contact import contact
from ._host import HostAction
from ._steering import SteeringAction


class ActionModule(SteeringAction, HostAction):
    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        scratch = Path(constants.DEFAULT_LOCAL_TMP)
        contact(self.ledger(arguments), task_vars["inventory_hostname"], scratch, lambda: self.access(task_vars))
        return {}
