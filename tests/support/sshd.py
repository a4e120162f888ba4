"""A real OpenSSH server on loopback, and stand-in tools that replay given output.

The server has its own configuration and keys, and logs in as the user who runs the tests.
"""

import getpass
import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

SSHD = "/usr/sbin/sshd"
LOOPBACK = "127.0.0.1"
# As root, sshd needs /run/sshd. Where that is missing, it gets one in a mount namespace of its own.
_PRIVATE_RUN = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none /run && mkdir /run/sshd && exec "$@"', "sh"]


@dataclass
class Sshd:
    folder: Path
    port: int

    @property
    def key(self):
        return self.folder / "client_key"

    @property
    def known_hosts(self):
        return self.folder / "known_hosts"

    @property
    def log(self):
        return (self.folder / "sshd.log").read_text()

    def variables(self, **more):
        """The inventory variables of a host that is this server."""
        return {
            "ansible_host": LOOPBACK,
            "ansible_port": self.port,
            "ansible_user": getpass.getuser(),
            "ansible_ssh_private_key_file": str(self.key),
            "ansible_ssh_common_args": shlex.join(["-o", f"UserKnownHostsFile={self.known_hosts}"]),
            "ansible_python_interpreter": sys.executable,
            "ansible_remote_tmp": str(self.folder / "remote_tmp"),
            "_ascend_log_root": str(self.folder / "logs"),
            **more,
        }


def make_key(path):
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


@contextmanager
def running_sshd(folder, *settings):
    """Serve until the block ends, or skip the test. `settings` are further lines of sshd_config."""
    prefix = _launcher()
    folder.mkdir(parents=True, exist_ok=True)
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        server = Sshd(folder, probe.getsockname()[1])
    make_key(server.key)
    server.known_hosts.write_text(f"[{LOOPBACK}]:{server.port} {make_key(folder / 'host_key')}")
    lines = [
        *settings,
        f"ListenAddress {LOOPBACK}:{server.port}",
        f"HostKey {folder / 'host_key'}",
        f"AuthorizedKeysFile {server.key}.pub",
        f"PermitOpen {LOOPBACK}:*",
        # The user's own start-up files stay out of it.
        f"SetEnv HOME={folder}",
        "PermitUserRC no",
        "PidFile none",
        "StrictModes no",
        "UsePAM no",
        "PasswordAuthentication no",
        "KbdInteractiveAuthentication no",
        "KexAlgorithms curve25519-sha256",
        "LogLevel VERBOSE",
        "Subsystem sftp internal-sftp",
    ]
    (folder / "sshd_config").write_text("\n".join(lines) + "\n")
    with (folder / "sshd.log").open("w") as log:
        process = subprocess.Popen([*prefix, SSHD, "-D", "-e", "-f", folder / "sshd_config"], stderr=log)
    try:
        deadline = time.monotonic() + 30
        while "Server listening" not in server.log:
            assert process.poll() is None and time.monotonic() < deadline, f"sshd did not start: {server.log}"
            time.sleep(0.02)
        yield server
    finally:
        process.terminate()
        process.wait()


def _launcher():
    if not os.path.exists(SSHD):
        pytest.skip(f"{SSHD} is absent; install openssh-server")
    if os.getuid() != 0 or os.path.isdir("/run/sshd"):
        return []
    if not shutil.which("unshare") or subprocess.run([*_PRIVATE_RUN, "true"], capture_output=True).returncode:
        pytest.skip("sshd needs the folder /run/sshd; create it, or run the tests as another user than root")
    return _PRIVATE_RUN


def write_replay_tools(folder, outputs):
    """Write one program for each tool in `outputs`, and return the value for ascend_tool_path.

    `outputs` maps a command to its text, to (text, exit status), or to a list of those for successive
    calls. Any other command of such a tool fails, and tools that are not named are the machine's own.
    """
    folder.mkdir(parents=True)
    cases = {}
    for number, (command, replies) in enumerate(outputs.items()):
        steps = []
        for call, reply in enumerate(replies if isinstance(replies, list) else [replies]):
            text, status = reply if isinstance(reply, tuple) else (reply, 0)
            path = folder / f"{number}-{call}.txt"
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            steps.append((shlex.quote(f"{path}.used"), f"/bin/cat {shlex.quote(str(path))}; exit {status}"))
        earlier = "".join(f"[ -e {used} ] || {{ : >{used}; {step}; }}; " for used, step in steps[:-1])
        tool, _, arguments = command.partition(" ")
        cases.setdefault(tool, []).append(f"{shlex.quote(arguments)}) {earlier}{steps[-1][1]} ;;")
    for tool, branches in cases.items():
        script = ["#!/bin/sh", 'case "$*" in', *branches, "esac", "echo 'Command execute failed!' >&2", "exit 1"]
        (folder / tool).write_text("\n".join(script) + "\n")
        (folder / tool).chmod(0o700)
    return str(folder)
