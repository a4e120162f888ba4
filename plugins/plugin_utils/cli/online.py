"""The subcommands that reach devices, by running the playbook of the same name."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

from ..errors import InputError
from ..handover import RESULT_FILE_VARIABLE, read_result
from .offline import EXIT_STATUS

COLLECTION = Path(__file__).resolve().parents[3]
_VARIABLES = (
    "output",
    "language",
    "profile",
    "max_age",
    "archive",
    "job",
    "job_logs",
    "since",
    "deep",
    "loopback",
    "allow",
    "lld",
    "cabling",
    "level",
    "tests",
    "devices",
    "test_options",
    "rack_limit",
    "max_temperature",
    "out_of_service",
    "retest",
    "cancel",
    "save_baseline",
    "keep",
    "notify_file",
    "prometheus_file",
    "archive_url",
    "archive_key",
    "archive_known_hosts",
    "toolbox_package",
    "toolbox_sha256",
    "demo_task",
    "demo_seed",
    "demo_faults",
    "demo_off",
)
_INTERRUPTED = (
    "Interrupted. Stopping the tests on the hosts; a second Ctrl-C would leave them running.",
    "已中断。正在停止各主机上的测试；再次按 Ctrl-C 会使测试继续运行。",
)
_CANCEL = {"ascend_cancel": True, "ascend_retest": False, "_ascend_interrupted": True}
_CONN_INI_PLUGIN = "npuops.ascend.conn_ini"


def version() -> str:
    try:
        return metadata.version("npuops")
    except metadata.PackageNotFoundError:
        return "(not installed)"


def run_playbook(options: argparse.Namespace) -> int:
    """Ansible keeps the terminal, so that its prompts for passwords work; the summary follows its recap."""
    # Marked unsafe, a value such as a path is never taken for a template.
    variables: dict[str, object] = {
        f"ascend_{name}": {"__ansible_unsafe": value}
        for name in _VARIABLES
        if (value := getattr(options, name.removeprefix("toolbox_"), None)) is not None
    }
    if getattr(options, "inputs", None):
        variables["ascend_inputs"] = [{"__ansible_unsafe": name} for name in options.inputs]
    playbook = COLLECTION / "playbooks" / f"{options.command}.yml"
    command = [
        _ansible_program("ansible-playbook"),
        str(playbook),
        *options.ansible_arguments,
        "-e",
        json.dumps(variables),
    ]
    with tempfile.TemporaryDirectory(prefix="npuops-") as scratch:
        result_file = Path(scratch, "result.json")
        environment = _environment(options.command, result_file, getattr(options, "demo_task", None))
        try:
            status = _wait(subprocess.Popen(command, env=environment))
        except KeyboardInterrupt:
            if options.command == "acceptance" and not options.cancel:
                # The tests run detached, and would outlive the interrupt.
                print(_INTERRUPTED[(options.language or "").startswith("zh")], flush=True)
                _wait(subprocess.Popen([*command, "-e", json.dumps(_CANCEL)], env=environment))
            raise
        result = read_result(result_file, options.command)
    if result is None:
        if status:
            raise InputError(f"ansible-playbook stopped with status {status}; its message is above")
        return 0  # --check, --list-hosts and their like give no verdict.
    verdict, summary = result
    print(summary, end="\n" if summary else "")
    return EXIT_STATUS[verdict]


def _wait(process: subprocess.Popen[bytes]) -> int:
    try:
        return process.wait()
    except KeyboardInterrupt:
        process.wait()  # Ctrl-C reached Ansible too; let it close its sessions.
        raise


def _environment(playbook: str, result_file: Path, task: str | None = None) -> dict[str, str]:
    environment = {**os.environ, RESULT_FILE_VARIABLE: str(result_file)}
    if playbook == "acceptance" or task == "acceptance":
        # Each round would list every host, and bury the progress lines.
        environment.setdefault("ANSIBLE_STDOUT_CALLBACK", "npuops.ascend.progress")
        for name in ("OK", "SKIPPED"):
            environment.setdefault(f"ANSIBLE_DISPLAY_{name}_HOSTS", "0")
    if playbook == "demo":
        for name, value in (("LOCALHOST_WARNING", "0"), ("INVENTORY_UNPARSED_WARNING", "0"), ("FORKS", "10")):
            environment.setdefault(f"ANSIBLE_{name}", value)
    else:
        # Ahead of Ansible's ini plugin, which would misread a conn.ini and could print its passwords.
        plugins = dict.fromkeys([_CONN_INI_PLUGIN, *_enabled_inventory_plugins()])
        environment["ANSIBLE_INVENTORY_ENABLED"] = ",".join(plugins)
    return environment


def _enabled_inventory_plugins() -> list[str]:
    """Ansible is asked, since it alone knows which ansible.cfg counts and what its defaults are."""
    command = [_ansible_program("ansible-config"), "dump", "--format", "json"]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace")
    try:
        # With verbosity configured, other lines come first.
        settings, _ = json.JSONDecoder().raw_decode(done.stdout[f"\n{done.stdout}".index("\n[") :])
        return next(list(entry["value"]) for entry in settings if entry.get("name") == "INVENTORY_ENABLED")
    except (ValueError, StopIteration):
        raise InputError(f"Ansible cannot read its configuration: {done.stderr.strip()}") from None


def _ansible_program(name: str) -> str:
    if os.name == "nt":
        raise InputError("Ansible does not run on Windows; use WSL for this. diagnose, parse and clean work here")
    # Prefer the one installed with npuops: its Python has the dependencies, even if its folder is not on PATH.
    folders = (sysconfig.get_path("scripts"), str(Path(sys.argv[0]).parent), os.environ.get("PATH", ""))
    found = shutil.which(name, path=os.pathsep.join(folders))
    if not found:
        raise InputError(f"{name} was not found; run: pip install ansible-core")
    return found
