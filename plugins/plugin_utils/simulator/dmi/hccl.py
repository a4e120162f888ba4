"""`mpirun` with `all_reduce_test`. The peers are the simulated hosts of the same names; nothing is contacted."""

from __future__ import annotations

import os

from .machine import BRIEF, FACTS, JOB, Machine, ToolError

# How many values each option takes.
_LAUNCHERS = {
    "mpich": {"-f": 1, "-hosts": 1, "-n": 1, "-np": 1, "-genv": 2, "-genvall": 0, "-launcher": 1, "-iface": 1},
    "openmpi": {"-hostfile": 1, "-host": 1, "-H": 1, "-n": 1, "-np": 1, "-x": 1, "-mca": 2, "-allow-run-as-root": 0},
}
_VERSIONS = {"mpich": "HYDRA build details:\n    Version:    4.1.3", "openmpi": "mpirun (Open MPI) 4.1.5"}
_DEFAULTS = {
    "-p": "8",
    "-b": "64M",
    "-e": "64M",
    "-f": "2",
    "-n": "20",
    "-w": "5",
    "-c": "1",
    "-d": "fp32",
    "-o": "sum",
}
_NO_COMMUNICATOR = (
    "hccl interface return err ./common/src/hccl_test_common.cc:538, retcode: 7\nThis is an error in init_hcclComm."
)


def mpirun(machine: Machine, words: list[str]) -> list[str]:
    flavour, given = machine.facts["mpi"], {}
    if words[:1] in (["--version"], ["-version"], ["-V"]):
        return [_VERSIONS[flavour]]
    while words and words[0].startswith("-"):
        name = words[0][1:] if words[0].startswith("--") else words[0]
        count = _LAUNCHERS[flavour].get(name)
        if count is None or len(words) <= count:
            raise ToolError(255, f"mpirun: unrecognized argument {words[0]}")
        given[name], words = words[count], words[count + 1 :]
    if flavour == "openmpi" and "-allow-run-as-root" not in given:
        raise ToolError(1, "mpirun has detected an attempt to run as root.")
    program = words[0] if words else ""
    places = [""] if "/" in program else os.environ.get("PATH", "").split(os.pathsep)
    found = any(os.path.isfile(os.path.join(place, program)) for place in places)
    if not found or os.path.basename(program) != "all_reduce_test":
        raise ToolError(255, f"mpirun: execvp error on file {program} (No such file or directory)")
    hosts = [_peer(machine, name) for name in _host_names(given) or [machine.facts["name"]]]
    return all_reduce(machine, words[1:], hosts, given.get("-n") or given.get("-np") or "1")


def _host_names(given: dict[str, str]) -> list[str]:
    path = given.get("-f") or given.get("-hostfile")
    entries = (given.get("-hosts") or given.get("-host") or given.get("-H") or "").split(",")
    if path:
        try:
            with open(path, encoding="utf-8", errors="replace") as stream:
                entries = stream.read().splitlines()
        except OSError:
            raise ToolError(255, f"mpirun: unable to open host file: {path}") from None
    return [entry.replace(":", " ").split()[0] for entry in entries if entry.strip(": ")]


def _peer(machine: Machine, name: str) -> Machine:
    folder = os.path.join(os.path.dirname(machine.folder), machine.facts["addresses"].get(name, name))
    if "/" in name or not os.path.isfile(os.path.join(folder, FACTS)):
        raise ToolError(255, f"ssh: Could not resolve hostname {name}: Name or service not known")
    peer = Machine(folder, machine.command)
    if peer.facts["mpi"] != machine.facts["mpi"] or not peer.facts["hccl_test"]:
        raise ToolError(255, f"mpirun: execvp error on {name} (No such file or directory)")
    return peer


def all_reduce(machine: Machine, words: list[str], hosts: list[Machine] | None = None, ranks: str = "1") -> list[str]:
    hosts = hosts or [machine]
    if "ASCEND_HOME_PATH" not in os.environ:
        raise ToolError(
            127, "all_reduce_test: error while loading shared libraries: libhccl.so: cannot open shared object file"
        )
    given = {**_DEFAULTS, **dict(zip(words[::2], words[1::2]))}
    if len(words) % 2 or len(given) > len(_DEFAULTS):
        raise ToolError(255, "This is an error in parse cmd line.")
    size, last, factor, per_host = (_number(given[name]) for name in ("-b", "-e", "-f", "-p"))
    rows = [f"the minbytes is {size}, maxbytes is {last}, iters is {given['-n']}, warmup_iters is {given['-w']}"]
    fit = all(
        host.product == machine.product and per_host <= len(host.chips) and not os.path.exists(host.state(JOB))
        for host in hosts
    )
    linked = len(hosts) == 1 or all(chip["linked"] for host in hosts for chip in host.chips[:per_host])
    if not (fit and linked and "all_reduce" in machine.figures and _number(ranks) == per_host * len(hosts)):
        raise ToolError(255, f"{rows[0]}\n{_NO_COMMUNICATOR}")
    marks = [host.mark(host.devices[:per_host], "all_reduce_test", BRIEF) for host in hosts]
    try:
        machine.wait(60)
    finally:
        for mark in marks:
            machine.unmark(mark)
    slowdown = min(host.slowdown("slow_server") for host in hosts) if len(hosts) > 1 else 1
    peak = machine.figures["all_reduce"] * slowdown * machine.noise([host.facts["name"] for host in hosts])
    rows.append("data_size(Bytes): |   aveg_time(us): | alg_bandwidth(GB/s): | check_result:")
    check = "NULL" if given["-c"] == "0" else "success"
    while size <= last:
        elapsed = 15 + size / peak / 1000
        rows.append(f"{size:<18}|{elapsed:>11.2f}    |{size / elapsed / 1000:>14.5f}        | {check}")
        size *= max(factor, 2)
    return rows


def _number(text: str) -> int:
    digits, unit = (text[:-1], 1024 ** " KMG".index(text[-1])) if text.endswith(("K", "M", "G")) else (text, 1)
    if not (digits.isascii() and digits.isdigit() and int(digits)):
        raise ToolError(255, "This is an error in parse cmd line.")
    return int(digits) * unit
