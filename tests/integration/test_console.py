"""The console on a pseudo-terminal, against the simulator on loopback."""

import os
import sys
import tempfile
from pathlib import Path

import pexpect
import pytest
import yaml

from ansible_collections.npuops.ascend.plugins.plugin_utils.evidence.bundle import list_bundles
from support.collecting import simulate
from support.command import latest_report

SECTIONS = {"npu_hosts": "host", "bmcs": "bmc", "switches": "switch"}


def write_conn_ini(path, simulator, *groups):
    """Return the passwords of its devices."""
    (path.parent / "host_vars").mkdir(parents=True, exist_ok=True)
    lines, passwords = [], set()
    for group in groups:
        lines.append(f"[{SECTIONS[group]}]")
        for device in simulator.inventory["all"]["children"][group]["hosts"].values():
            rest = {**device, "ascend_counter_interval": 0}
            address, port, user = (rest.pop(f"ansible_{key}") for key in ("host", "port", "user"))
            if group == "npu_hosts":
                login = f'private_key="{rest.pop("ansible_ssh_private_key_file")}"'
            else:
                passwords.add(rest["ansible_password"])
                login = f'password="{rest.pop("ansible_password")}"'
            lines.append(f'{address} port={port} username="{user}" {login}')
            (path.parent / "host_vars" / f"{address}_{port}.yml").write_text(yaml.safe_dump(rest))
    path.write_text("\n".join(lines))
    return passwords


@pytest.fixture
def scratch():
    """The newest Ansible opens a socket in TMPDIR, and pytest's own folders are too deep for that."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def test_two_planes_are_collected_then_diagnosed_inspected_and_cleared(tmp_path, scratch):
    home, output = tmp_path / "home", tmp_path / "home" / ".npuops"
    home.mkdir()
    (home / "ansible.cfg").touch()
    environment = {
        **{name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "SSH_"))},
        **{"HOME": str(home), "TMPDIR": str(scratch), "ANSIBLE_SSH_ARGS": "-F /dev/null", "LC_ALL": "C.UTF-8"},
        **{"TERM": "xterm", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1", "NPUOPS_LOG_ROOT": str(tmp_path / "logs")},
    }
    with simulate(tmp_path, hosts=2, switches=1) as simulator:
        write_conn_ini(home / "plane a" / "hosts.ini", simulator, "npu_hosts")
        passwords = write_conn_ini(home / "managed.ini", simulator, "bmcs", "switches")
        program = str(Path(sys.executable).with_name("npuops"))
        with pexpect.spawn(program, cwd=home, env=environment, encoding="utf-8", timeout=240) as console:

            def wait_for_the_prompt():
                # prompt_toolkit turns bracketed paste on once for each prompt.
                console.expect_exact("\x1b[?2004h")
                return console.before

            def enter(line):
                console.send(f"{line}\r")
                return wait_for_the_prompt()

            assert "guide" in wait_for_the_prompt()
            assert "hosts: 2" in enter("set_conn_config plane a/hosts.ini")
            shown = enter("auto_collect")
            assert "hosts 2/2" in shown and "Hosts" in shown and "TASK" not in shown, shown
            assert "is not a command" in enter(next(iter(passwords)))
            enter("set_conn_config managed.ini")
            assert "BMCs 2/2, switches 1/1" in enter("auto_collect")
            assert len(list_bundles(output)) == 2
            for command, playbook in (("auto_diag", "diagnose"), ("auto_inspection", "inspect")):
                shown = enter(command)
                report = latest_report(output, f"latest-{playbook}")
                assert report["verdict"] == "healthy" and "HEALTHY" in shown, shown
                assert len(report["coverage"]) == 5
            enter("clear_cache")
            console.send("exit\r")
            console.expect(pexpect.EOF)
            assert console.wait() == 0
    assert not list_bundles(output) and (output / "latest" / "report.json").exists()
    kept = (output / "console_history").read_text() + (output / "console.json").read_text()
    assert "+auto_inspection" in kept and not any(password in kept for password in passwords)
    assert not list(scratch.iterdir())
