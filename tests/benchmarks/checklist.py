"""How many rows of a checklist of fault signatures the catalogue recognises, and the scanner's keywords keep.

The checklist is a CSV file with the columns code, source, match, patterns and caution. Each row's patterns are put
into a line of its kind of log, so the figures show coverage of strings, not accuracy. Exits 1 when a goal is missed.
"""

import argparse
import csv
import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "playbooks" / "collections"))

from ansible_collections.npuops.ascend.plugins.plugin_utils.evidence.logs import LogFile
from ansible_collections.npuops.ascend.plugins.plugin_utils.jobs.catalogue import find_events, keywords

IDS_GOAL, OTHERS_GOAL = 100.0, 90.0
CATCH_ALLS = ("job.npu_event", "job.server_event")
STAMP = "2025-03-01-10:00:00.000.000"


def line_for(kind, row, parts):
    text = " ".join(parts)
    if kind in ("plog", "device_process"):
        return f"[ERROR] RUNTIME(1,python):{STAMP} [a.cc:1] {text}"
    if (
        kind.startswith("slog")
        or kind == "hisi_logs"
        or row["source"] == "plog;messages"
        or row["code"] == "0x40F84E00"
    ):
        return f"[{STAMP}] [ascend] [ERROR] {text}"
    return f"2025-03-01 10:00:00 {text}"


def recognised(row, words):
    """A hardware id must be rated in every spelling and kind of log; of other rows, one alternative is enough."""
    if row["match"] != "substrings":
        return False
    results = []
    for kind in row["source"].split(";"):
        for parts in json.loads(row["patterns"]):
            line = line_for(kind, row, parts)
            kept = kind not in words or any(word in line for word in words[kind])
            events = find_events([LogFile("host", "file.log", kind, [(1, line)])])
            results.append(kept and any(event.rule not in CATCH_ALLS for event in events))
    return all(results) if row["code"].startswith("0x") else any(results)


def measure(path):
    """The rows that count and those missed: for hardware ids, then for the rest."""
    with Path(path).open(encoding="utf-8-sig", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if row["source"] != "stdout"]
    ids = [row for row in rows if row["code"].startswith("0x")]
    others = [row for row in rows if not row["code"].startswith("0x") and not row["caution"]]
    words = keywords()
    return [(group, [row for row in group if not recognised(row, words)]) for group in (ids, others)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checklist", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the rows that are not recognised")
    arguments = parser.parse_args()
    try:
        groups = measure(arguments.checklist)
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"cannot read {arguments.checklist} as a checklist: {error!r}")
    met = True
    for (rows, missed), name, goal in zip(groups, ("hardware event ids", "other rows"), (IDS_GOAL, OTHERS_GOAL)):
        share = 100 * (len(rows) - len(missed)) / max(len(rows), 1)
        print(f"{name}: {len(rows) - len(missed)} of {len(rows)}, {share:.1f}% (goal {goal:.0f}%)")
        met &= share >= goal
        for row in missed if arguments.misses else ():
            print(f"  {row['code']} ({row['source']}): {row['patterns'][:120]}")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
