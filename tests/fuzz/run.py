"""Fuzz the parsers and importers: `pip install atheris`, then `python tests/fuzz/run.py [TARGET ...]`.

Each target has a process of its own, one after another. Three quarters of the CPU time go to atheris. In the rest,
seeds are inflated to find code that takes more than linear time. The status is 1 if anything was found.
"""

import argparse
import hashlib
import io
import multiprocessing
import os
import random
import resource
import signal
import sys
import tempfile
import time
import traceback
from contextlib import nullcontext, redirect_stderr
from pathlib import Path

import atheris
import mutations

ROOT = Path(__file__).resolve().parents[2]
sys.path += [str(ROOT / "playbooks" / "collections"), str(ROOT / "tests")]
MEMORY = 2 << 30
SLOW_SECONDS = 2
INFLATED_BYTES = 100_000


class TooSlow(BaseException):
    """No `except Exception` of the product catches it."""


class Trials:
    """Goes on after a finding, and keeps one input for each place in the code."""

    def __init__(self, name, findings):
        self.name, self.findings, self.count, self.found = name, findings, 0, set()
        signal.signal(signal.SIGPROF, self._interrupt)

    def _interrupt(self, *_):
        raise TooSlow

    def run(self, seed, data):
        self.count += 1
        try:
            signal.setitimer(signal.ITIMER_PROF, SLOW_SECONDS)
            try:
                seed.read(data)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
        except (Exception, TooSlow) as error:
            own = [frame for frame in traceback.extract_tb(error.__traceback__) if "/plugins/" in frame.filename]
            place = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in own[:-4:-1])
            if (key := f"{type(error).__name__} at {place}") not in self.found:
                self.found.add(key)
                path = self.findings / f"{self.name}-{hashlib.sha256(data).hexdigest()[:8]}"
                path.write_bytes(data)
                path.with_suffix(".txt").write_text(f"{seed.label}\n{traceback.format_exc()}", errors="replace")
                print(f"  {key}: {str(error)[:80]!a} [{seed.label}] {path.name}", flush=True)

    def finish(self, seeds):
        print(f"{self.name}: {len(seeds)} seeds, {self.count} executions, {len(self.found)} findings", flush=True)
        os._exit(bool(self.found))


def inflate(seeds, trials, seconds, seed_number):
    chance, end = random.Random(seed_number), time.process_time() + seconds
    while time.process_time() < end:
        seed = chance.choice(seeds)
        trials.run(seed, mutations.inflate(seed.data, chance, INFLATED_BYTES))
    trials.finish(seeds)


def fuzz(seeds, trials, seconds, seed_number):
    end, corpus = time.process_time() + seconds, Path(tempfile.mkdtemp())

    # The first two bytes of an input say which seed it stands in for.
    def test(data):
        if time.process_time() > end:
            trials.finish(seeds)
        trials.run(seeds[int.from_bytes(data[:2], "big") % len(seeds)], data[2:])

    def mutate(data, size, number):
        chance, body = random.Random(number), data[2:]
        body = mutations.mutate(body, chance) if chance.random() < 0.7 else atheris.Mutate(body, size - 2)
        return (data[:2] + body)[:size]

    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(number.to_bytes(2, "big") + seed.data)
    flags = ["-max_len=32768", f"-seed={seed_number}", f"-artifact_prefix={trials.findings}/"]
    atheris.Setup([sys.argv[0], *flags, str(corpus)], test, custom_mutator=mutate)
    atheris.Fuzz()


def fails(function, *arguments):
    """Run it in a child: libFuzzer never returns, and a module cannot lose its instruments."""
    child = multiprocessing.get_context("fork").Process(target=function, args=arguments)
    child.start()
    child.join()
    return child.exitcode != 0


def run_target(method, name, target, seconds, scratch, options):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    tempfile.tempdir, name = scratch, f"{method.__name__}-{name}"
    seeds = list(target(Path(scratch)))
    os.dup2(os.open(options.findings / f"{name}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), 2)
    method(seeds, Trials(name, options.findings), seconds, options.seed)


def run_method(method, part, options):
    watching = atheris.instrument_imports(include=["ansible_collections"]) if method is fuzz else nullcontext()
    with watching, redirect_stderr(io.StringIO()):
        from targets import TARGETS, expose_defects, warm_up

        warm_up()
    if unknown := set(options.targets) - set(TARGETS):
        sys.exit(f"no target {', '.join(sorted(unknown))}; choose from {', '.join(TARGETS)}")
    expose_defects()
    shares, failed = {name: TARGETS[name][0] for name in options.targets or TARGETS}, []
    for name, share in shares.items():
        seconds = options.seconds * part * share / sum(shares.values())
        with tempfile.TemporaryDirectory() as scratch:
            if fails(run_target, method, name, TARGETS[name][1], seconds, scratch, options):
                failed.append(name)
    sys.exit(f"{method.__name__}: findings, or a crash, in {', '.join(failed)}" if failed else 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help="default: all")
    parser.add_argument("--seconds", type=float, default=600, help="of CPU, for all targets together")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--findings", type=Path, default=Path(tempfile.gettempdir(), "npuops_findings"))
    options = parser.parse_args()
    os.nice(10)
    options.findings.mkdir(mode=0o700, parents=True, exist_ok=True)
    print(f"Inputs, tracebacks and libFuzzer's logs go to {options.findings}", flush=True)
    return max([fails(run_method, fuzz, 0.75, options), fails(run_method, inflate, 0.25, options)])


if __name__ == "__main__":
    sys.exit(main())
