"""AWX's part in a job, redone from its source: slicing, credentials, and the runner's three stages."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import yaml
from jinja2 import StrictUndefined, Template

from support import ROOT

TOOLS = Path(sys.executable).parent
CREDENTIAL_TYPES = yaml.safe_load((ROOT / "awx/credential_types.yml").read_bytes())["credential_types"]


@dataclass
class Job:
    status: str
    text: str
    artifacts: dict
    events: list


def slice_of(inventory, number, count):
    """Every `count`th device by name. All groups stay."""
    groups = inventory["all"]["children"]
    chosen = sorted(name for group in groups.values() for name in group["hosts"])[number - 1 :: count]
    kept = {
        key: {"hosts": {name: own for name, own in group["hosts"].items() if name in chosen}}
        for key, group in groups.items()
    }
    return {"all": {**inventory["all"], "children": kept}}


def inject(folder, name, **inputs):
    """The extra variables and the environment that a credential of this type gives."""
    (injectors,) = [each["injectors"] for each in CREDENTIAL_TYPES if each["name"] == name]
    files = {}

    def render(text):
        return Template(text, undefined=StrictUndefined).render(**inputs, tower={"filename": files})

    for label, text in injectors.get("file", {}).items():
        path = files[label.split(".")[1]] = folder / label
        path.touch(0o600)
        path.write_text(render(text))
    return [{key: render(text) for key, text in injectors.get(part, {}).items()} for part in ("extra_vars", "env")]


def run_job(folder, playbook, inventory, variables, environment=None):
    """Nothing but the result outlives the job: its pod, home folder included, is deleted."""
    sent, pod, received = (folder / name for name in ("sent", "pod", "received"))
    for name in ("playbooks", "plugins", "roles", "meta"):
        shutil.copytree(ROOT / name, sent / "project" / name, symlinks=True)
    settings = {
        "HOME": str(pod / "home"),
        "ANSIBLE_SSH_ARGS": "-F /dev/null",
        "ANSIBLE_NOCOLOR": "1",
        "LC_ALL": "C.UTF-8",
        **(environment or {}),
    }
    for name, content in (("inventory/hosts.yml", inventory), ("env/extravars", variables), ("env/envvars", settings)):
        (sent / name).parent.mkdir(exist_ok=True)
        (sent / name).write_text(json.dumps(content))
    (pod / "home").mkdir(parents=True)
    received.mkdir()
    outer = {name: value for name, value in os.environ.items() if not name.startswith(("ANSIBLE_", "SSH_", "NPUOPS_"))}
    outer["PATH"] = f"{TOOLS}{os.pathsep}{outer['PATH']}"
    line = 'ansible-runner transmit sent -p "$0" | ansible-runner worker --private-data-dir pod | ansible-runner process received -i job'  # noqa: E501
    command = ["sh", "-c", line, f"playbooks/{playbook}.yml"]
    done = subprocess.run(
        command, cwd=folder, env=outer, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", timeout=300
    )
    events = [json.loads(path.read_bytes()) for path in received.rglob("job_events/*.json")]
    (stats,) = [event["event_data"] for event in events if event.get("event") == "playbook_on_stats"] or [None]
    assert stats, done.stdout + done.stderr
    status = next(received.rglob("status")).read_text()
    shutil.rmtree(folder)
    return Job(status, done.stdout, stats.get("artifact_data", {}), events)
