"""What the collection actions share."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from typing import Any, ClassVar

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

from ..plugin_utils.collect.ssh_command import Target
from ..plugin_utils.errors import InputError


class CollectAction(ActionBase):  # type: ignore[misc]
    """Validates the arguments, and reports the library's errors as Ansible's."""

    _requires_connection = False
    ARGUMENTS: ClassVar[dict[str, Any]] = {"run": {"type": "path", "required": True}}

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec(self.ARGUMENTS)
        act = self.check if self._task.check_mode else self.act
        try:
            return {"changed": False, **act(arguments, task_vars or {})}
        except InputError as error:
            raise AnsibleActionFail(str(error)) from None

    def act(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def check(self, arguments: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        return {"skipped": True, "msg": "check mode contacts no device"}

    def show(self, text: str) -> None:
        self._display.display(text)


def ssh_target(address: str, option: Callable[[str], Any]) -> Target:
    """`option` gives the options of Ansible's ssh connection plugin."""
    lines = [option(name) or "" for name in ("ssh_args", "ssh_common_args", "ssh_extra_args")]
    return Target(
        address=str(address),
        port=option("port"),
        executable=str(option("ssh_executable")),
        arguments=tuple(word for line in lines for word in shlex.split(str(line))),
        host_key_checking=option("host_key_checking") is not False,
        connect_timeout=int(option("timeout")),
    )
