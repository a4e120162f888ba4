"""`npuops diagnose` on the process logs of a job in which every rank waits for one. Exits 1 if it names another."""

import argparse
import random
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "playbooks" / "collections"), str(ROOT / "tests")]

from log_speed import line  # noqa: E402
from measuring import diagnose, read_and_split  # noqa: E402

from support.plog import Launch  # noqa: E402

RANKS_PER_HOST = 8
ORDINARY_LINES = 500


def write_job(folder, hosts):
    """Return the rank that failed first."""
    job, rng = Launch(hosts=range(hosts), per_host=RANKS_PER_HOST), random.Random(1)
    culprit = job[job.size * 5 // 8 + 3]
    messages = [line(rng, 0).decode().split("]4301 ")[1].rstrip() for _ in range(5000)]
    for rank in job.ranks:
        began = rank.say(10, "{}", "INFO", "RUNTIME").log.lines.pop()[1]
        ordinary = "\n".join(began.format(message) for message in rng.choices(messages, k=ORDINARY_LINES))
        rank.log.lines.append((0, ordinary))
    culprit.say(150, "something broke", module="RUNTIME")
    for log in job.wait_for(culprit.number).logs():
        (folder / log.path).parent.mkdir(parents=True, exist_ok=True)
        (folder / log.path).write_text("".join(f"{text}\n" for _, text in log.lines))
        log.lines.clear()
    return culprit


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, default=1024)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the logs and reports here, and keep them")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="npuops-speed-") as scratch:
        folder = options.keep or Path(scratch)
        culprit = write_job(folder / "logs", options.hosts)
        baseline, lines = read_and_split(folder / "logs")
        cost, report = diagnose(folder / "logs", folder / "output")
    roots = [(one["device"], one["component"]) for one in report["findings"] if not one["caused_by"]]
    print(f"{options.hosts:,} hosts, {options.hosts * RANKS_PER_HOST:,} ranks, {lines:,} lines")
    print(f"read and split: {baseline:.1f} s of CPU")
    print(f"diagnose: {cost.cpu:.1f} s of CPU, {cost.wall:.1f} s of wall time, {cost.megabytes:.0f} MiB")
    print(f"planted: {culprit.host} NPU {culprit.device}; named: {roots[:5]}")
    return int(roots != [(culprit.host, f"NPU {culprit.device}")])


if __name__ == "__main__":
    sys.exit(main())
