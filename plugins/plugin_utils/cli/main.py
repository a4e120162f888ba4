"""Arguments in, exit status out."""

from __future__ import annotations

import argparse
import io
import itertools
import os
import sys
import traceback
from collections.abc import Sequence

from ..errors import InputError
from . import offline, online

WRONG_CALL = 2
OWN_ERROR = 4
INTERRUPTED = 130

_OPTIONS = {
    "--output": ("FOLDER", "where bundles and reports go (default: ~/.npuops)"),
    "--language": ("en|zh", "the language of reports"),
    "--profile": ("NAME_OR_FILE", "default, strict, vendor, or a YAML file of limits, checks and waivers"),
    "--max-age": ("TIME", "collected evidence older than this is stale, such as 30m or 2d (default: 6h)"),
    "--lld": ("FILE", "the site's LLD.xlsx, for rooms, racks and each host's L1"),
    "--cabling": ("FILE", "a cabling plan as CSV, for links that are down"),
    "--job": ("JOB", "read only this job's pods and log folders: namespace/name, a name or a pattern"),
    "--job-logs": ("PATHS", "more folders, files or globs on the hosts that hold job logs, separated by commas"),
    "--since": ("TIME", "skip logs that were last written longer ago, such as 2h or 3d (default: 24h)"),
    "--deep": ("LIST", "slow extra steps: bmc_dump, device_logs"),
    "--loopback": ("PORTS", "run the optical loopback test on these chips, such as node-07:3; needs --allow link_down"),
    "--allow": ("LIST", "consents: load, reset, link_down, eula"),
    "--level": ("LEVEL", "quick (default), standard or burn-in"),
    "--tests": ("LIST", "these tests or variants instead of the level's, such as flops,p2p.matrix"),
    "--devices": ("IDS", "only these logic ids, such as 0,1 or 0-3"),
    "--test-options": ("LIST", "sizes and durations, such as stress_time=2h,size=512M"),
    "--rack-limit": ("N", "how many hosts of a rack take load at once (default: 4)"),
    "--max-temperature": ("C", "load stops when a chip is this hot (default: 95)"),
    "--save-baseline": ("FILE", "if the acceptance passes, save its figures as the baseline for later ones"),
    "--package": ("FILE_OR_FOLDER", "the ToolBox's .run file, or a folder with one for each architecture"),
    "--sha256": ("DIGESTS", "the checksums that the packages must have"),
    "--archive": ("FILE", "also pack what is collected into this .tar.gz, to carry it to another controller"),
    "--keep": ("TIME", "how long inspections stay in the history, such as 30d or forever (default: 90d)"),
    "--notify-file": ("FILE", "Apprise URLs to tell of changes, one on each line"),
    "--prometheus-file": ("FILE", "write metrics to this .prom file, for the node exporter"),
    "--archive-url": ("URL", "keep reports and history on this host too, as in ssh://user@host/folder"),
    "--archive-key": ("FILE", "the private key for the archive host"),
    "--archive-known-hosts": ("FILE", "a known_hosts file with the archive host's key"),
}
_SWITCHES = {
    "--out-of-service": "declare that no scheduler will place jobs on these hosts",
    "--retest": "run again only what failed or is incomplete in the newest run",
    "--cancel": "stop the unfinished run, and leave nothing running",
}
_PASSED_ON = "Any other option goes to ansible-playbook: -i, --limit, --check, -u, -k, --become, -e and the rest."


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A console may lack Chinese; that must not end the run.
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if options.command == "inspect":
        # Inputs cannot be told from the values of Ansible's options, so with those only leading words count.
        options.inputs = list(itertools.takewhile(lambda word: not word.startswith("-"), rest))
        rest = rest[len(options.inputs) :]
        if options.inputs and not rest:
            options.run = offline.inspect
    if rest and options.run is not online.run_playbook:
        # argparse leaves behind any input that follows an option.
        if "inputs" not in options or any(word.startswith("-") for word in rest):
            parser.error(f"unrecognized arguments: {' '.join(rest)}")
        options.inputs += rest
    options.ansible_arguments = rest
    try:
        return int(options.run(options))
    except InputError as error:
        print(f"npuops: {error}", file=sys.stderr)
        return WRONG_CALL
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return OWN_ERROR
    except Exception:
        # Python's own status for a crash is 1, which here means "faulty".
        traceback.print_exc()
        print("npuops: this is a defect in npuops; please report it with the lines above", file=sys.stderr)
        return OWN_ERROR


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="npuops",
        description="Find the failing optic, fibre or NPU in a Huawei Ascend cluster.",
        epilog="Exit status: 0 healthy, 1 faulty, 2 wrong call or unusable input, 3 incomplete, 4 error in npuops.",
    )
    parser.add_argument("--version", action="version", version=f"npuops {online.version()}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def add(name: str, purpose: str, *flags: str, passes_on: bool = False) -> argparse.ArgumentParser:
        epilog = _PASSED_ON if passes_on else None
        command = commands.add_parser(name, help=purpose, description=purpose, epilog=epilog, allow_abbrev=False)
        for flag in flags:
            if flag in _SWITCHES:
                command.add_argument(flag, action="store_const", const="true", help=_SWITCHES[flag])
            else:
                command.add_argument(flag, metavar=_OPTIONS[flag][0], help=_OPTIONS[flag][1])
        if passes_on:
            command.set_defaults(run=online.run_playbook)
        return command

    judging = ("--output", "--language", "--profile", "--max-age", "--lld", "--cabling")
    reading = ("--job", "--job-logs", "--since", "--archive", "--deep", "--loopback", "--allow")
    add("triage", "collect from the inventory's devices, then diagnose", *judging, *reading, passes_on=True)
    add("collect", "read the inventory's devices into a bundle", "--output", "--language", *reading, passes_on=True)

    telling = (
        "--keep",
        "--notify-file",
        "--prometheus-file",
        "--archive-url",
        "--archive-key",
        "--archive-known-hosts",
    )
    purpose = "check the inventory's devices, or saved INPUTs, against a profile and tell what changed"
    inspect = add("inspect", purpose, *judging, *telling, *reading[:3], passes_on=True)
    inspect.usage = "%(prog)s [INPUT ...] [options]"

    installing = ("--package", "--sha256", "--allow", "--language")
    add("toolbox", "check the hosts' Ascend software and install the ToolBox", *installing, passes_on=True)
    testing = ("--level", "--tests", "--devices", "--test-options", "--allow", "--rack-limit", "--max-temperature")
    testing_and_judging = (*testing, *_SWITCHES, "--save-baseline", *judging)
    add("acceptance", "test every chip with ascend-dmi, and judge the results", *testing_and_judging, passes_on=True)

    purpose = "judge bundles, dumps, acceptance runs and saved command output; contacts no device"
    diagnose = add("diagnose", purpose, *judging, "--job", "--save-baseline")
    diagnose.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files, folders or archives (default: all bundles)"
    )
    diagnose.set_defaults(run=offline.diagnose)

    parse = add("parse", "print one command's output as JSON")
    parse.add_argument("device_command", metavar="COMMAND", help="as it was typed, such as 'dis int brief'")
    parse.add_argument("file", nargs="?", default="-", metavar="FILE", help="its output (default: standard input)")
    parse.set_defaults(run=offline.parse)

    add("clean", "remove collected evidence and keep the reports", "--output", "--language").set_defaults(
        run=offline.clean
    )

    demo = add("demo", "run triage or acceptance on a simulated, faulty cluster", *judging[:3], passes_on=True)
    demo.add_argument("--task", dest="demo_task", metavar="TASK", help="triage (default) or acceptance")
    demo.add_argument("--seed", dest="demo_seed", metavar="N", help="which cluster and faults to make")
    demo.add_argument("--faults", dest="demo_faults", metavar="LIST", help="'none', a count, or kinds of fault")
    demo.add_argument("--off", dest="demo_off", metavar="LIST", help="devices to switch off, such as leaf-2")
    return parser
