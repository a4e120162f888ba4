import os
import shlex
import shutil
import subprocess

import pytest


class Client:
    """The system's OpenSSH client, set up from the simulator's inventory and nothing else."""

    def __init__(self, folder):
        self.askpass = folder / "askpass"
        self.askpass.write_text('#!/bin/sh\nprintf "%s\\n" "$TEST_PASSWORD"\n')
        self.askpass.chmod(0o700)

    def call(self, running, device, *, command=None, password=None, options=(), program="ssh"):
        variables = running.variables(device)
        password = password or variables.get("ansible_password")
        arguments = [program, "-F", "/dev/null", *options, *shlex.split(variables["ansible_ssh_common_args"])]
        settings = [f"Port={variables['ansible_port']}", "StrictHostKeyChecking=yes", "IdentityAgent=none"]
        settings += ["KexAlgorithms=curve25519-sha256", "NumberOfPasswordPrompts=1"]
        if password:
            settings.append("PubkeyAuthentication=no")
        else:
            arguments += ["-i", variables["ansible_ssh_private_key_file"]]
            settings.append("BatchMode=yes")
        arguments += [f"-o{setting}" for setting in settings]
        arguments += ["-tt"] if program == "ssh" and command is None else []
        arguments += [f"{variables['ansible_user']}@{variables['ansible_host']}", *([command] if command else [])]
        secrets = {"SSH_ASKPASS": str(self.askpass), "SSH_ASKPASS_REQUIRE": "force", "TEST_PASSWORD": password or ""}
        return {"args": arguments, "env": {**os.environ, "TERM": "vt100", **secrets}, "start_new_session": True}

    def run(self, running, device, keys="", timeout=60, **how):
        call = self.call(running, device, **how)
        return subprocess.run(**call, input=keys.encode(), capture_output=True, timeout=timeout, check=False)

    def open(self, running, device, **how):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen(**self.call(running, device, **how), **pipes, bufsize=0)


@pytest.fixture(scope="session")
def ssh(tmp_path_factory):
    if not shutil.which("ssh"):
        pytest.skip("needs the OpenSSH client")
    return Client(tmp_path_factory.mktemp("client"))
