"""CPU time of the root node analysis at 1,024 and 8,192 ranks. Exits 1 on a wrong root, or if it is far from linear."""

import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT / "playbooks" / "collections"), str(ROOT / "tests")]

from ansible_collections.npuops.ascend.plugins.plugin_utils.jobs.ranks import analyse  # noqa: E402
from support.plog import Launch  # noqa: E402

CULPRIT = 517


def wait_chain(job):
    job.wait_for(CULPRIT)


def retransmissions(job):
    for rank in job.ranks:
        if rank.number != CULPRIT:
            rank.retry_limit(500, job[CULPRIT].address)


def error_storm(job):
    job[CULPRIT].say(150, "something broke", module="RUNTIME")
    for repeat in range(10):
        job.wait_for(CULPRIT, 2000 + repeat)


def measure(failure, size):
    job = Launch(hosts=range(size // 8), per_host=8)
    failure(job)
    began = time.process_time()
    (found,) = analyse(job.logs(), [])
    spent = time.process_time() - began
    if found.attempts[0].roots != [(job[CULPRIT].host, job[CULPRIT].device)]:
        sys.exit(f"{failure.__name__}: wrong root at {size} ranks")
    return spent


def main():
    print(f"{'failure':16} {'1,024':>8} {'8,192':>8}  ratio (8 is linear)")
    ratios = []
    for failure in (wait_chain, retransmissions, error_storm):
        small, large = measure(failure, 1024), measure(failure, 8192)
        ratios.append(large / small)
        print(f"{failure.__name__:16} {small:7.2f}s {large:7.2f}s  {ratios[-1]:.1f}")
    return int(max(ratios) > 16)


if __name__ == "__main__":
    sys.exit(main())
