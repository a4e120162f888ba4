"""The npuops command, run in this process."""

import json
from typing import NamedTuple

from ansible_collections.npuops.ascend.plugins.plugin_utils.cli.main import main
from support.evidence import REPORT_SCHEMA


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    report: dict


def run_diagnose(capsys, output, *arguments):
    status = main(["diagnose", "--output", str(output), *map(str, arguments)])
    printed = capsys.readouterr()
    return Outcome(status, printed.out, printed.err, latest_report(output) if status != 2 else {})


def latest_report(output, name="latest"):
    report = json.loads((output / name / "report.json").read_bytes())
    REPORT_SCHEMA.validate(report)
    return report
