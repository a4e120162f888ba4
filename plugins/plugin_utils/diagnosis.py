"""The pipeline from evidence to a report. The plugins and the command both come in here."""

from __future__ import annotations

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from .acceptance.verdict import as_of_the_run, judge_acceptance
from .cluster.build import build_cluster
from .cluster.coverage import Coverage, Gap
from .cluster.model import Cluster
from .cluster.rivals import keep_apart
from .cores import gc_paused
from .errors import InputError
from .evidence.bundle import list_bundles, read_bundle
from .evidence.records import Device, Problem, Visit, VisitRef
from .evidence.trial_store import is_run
from .files import scratch_folder
from .history.baselines import Baselines
from .history.comparison import Comparison
from .history.ledger import Ledger
from .history.retention import expire
from .history.sight import Sight
from .history.store import Memory, load
from .history.waivers import apply_waivers
from .importers.inputs import Inputs, read_inputs
from .inspection import gaps, inspect_cluster, with_gaps
from .jobs.keywords import keywords
from .jobs.verdict import judge_jobs
from .parsers.captures import parsing_once
from .provenance import as_packed, describe_sources
from .report.document import Occasion, build_report
from .report.store import save_report
from .report.wording import say, say_refusal
from .rules.engine import judge
from .rules.findings import Finding
from .rules.muting import without_off
from .rules.profile import Profile
from .settings import Settings
from .site.lld import read_lld
from .site.records import Placement, Site
from .text import printable
from .view import Unjudged, judge_checks, view_of

MOST_EARLIER_BUNDLES = 64


class Inspected(NamedTuple):
    report: dict[str, Any]
    folder: Path
    warnings: list[str]


@gc_paused()
@parsing_once()
def diagnose(
    settings: Settings,
    playbook: str = "diagnose",
    inventory: Sequence[Device] = (),
    bundle: Path | None = None,
    simulated: bool = False,
    now: float | None = None,
) -> dict[str, Any]:
    """Judge the inputs, or else all that was collected, and return the content of report.json.

    `bundle` is what a triage has just collected. Its devices are the ones asked for: others are judged
    with them while their evidence is fresh, and left out after that. It may also be an acceptance run.
    """
    now = time.time() if now is None else now
    # A triage's inputs come on top of what was collected; the demo and an acceptance run stand apart from both.
    is_acceptance = bundle is not None and is_run(bundle)
    apart = simulated or is_acceptance
    paths = [] if apart else list(settings.inputs)
    if not apart and (bundle or not settings.inputs):
        paths += list_bundles(settings.output)
    paths += [bundle] if bundle else []
    with scratch_folder() as scratch:
        inputs = read_inputs(paths, scratch, keywords(settings.profile))
        if settings.inputs and not bundle and not (inputs.visits or inputs.logs or inputs.runs):
            raise InputError(_why_unusable(inputs, settings))
        if bundle and not is_acceptance:
            _drop_bystanders(inputs, {visit.device.name for visit in read_bundle(bundle)}, now - settings.max_age)
        elif not (bundle or settings.inputs):
            _expect(inputs, inventory)
        occasion = Occasion(playbook, now, simulated)
        return _judge(inputs, settings, occasion, inventory, notes_waivers=not simulated)[0]


@gc_paused()
@parsing_once()
def inspect(
    settings: Settings,
    inventory: Sequence[Device] = (),
    bundles: Sequence[Path] | None = None,
    now: float | None = None,
    *,
    history: bool = True,
    fleet: Collection[str] = (),
    saved: Callable[[dict[str, Any], Path], object] | None = None,
) -> Inspected:
    """Judge, compare with the history, save the report, call `saved`, record the run and expire old ones.

    `bundles` were just collected: only their devices and the inventory's are judged, and earlier bundles only fill in.
    Without them it judges the inputs, or else all that was collected. `fleet` is the inventory before any limit.
    """
    now = time.time() if now is None else now
    collected = bundles is not None or not settings.inputs
    stored = list_bundles(settings.output)[-MOST_EARLIER_BUNDLES:] if collected else []
    with scratch_folder() as scratch:
        paths = [*settings.inputs, *(stored if bundles is None else bundles)]
        inputs = read_inputs(paths, scratch, keywords(settings.profile))
        if not (collected or inputs.visits or inputs.logs or inputs.runs):
            raise InputError(_why_unusable(inputs, settings))
        _expect(inputs, inventory, now if bundles is not None else None)
        if bundles:
            inputs.visits += list(_earlier_visits(inputs, stored))
            inputs.paths += [bundle for bundle in stored if bundle not in paths]
        occasion = Occasion("inspect", now)
        report, comparison = _judge(
            inputs, settings, occasion, inventory, history=history, collected=collected, fleet=fleet, notes_waivers=True
        )
    folder, warnings = save_report(report, settings.output), []
    if saved:
        saved(report, folder)
    if comparison:
        try:
            comparison.record(settings.output, settings.keep)
        except InputError as error:
            warnings.append(say(settings.language, "history", "not_recorded", error=error))
        expire(settings.output, now, settings.keep)
    return Inspected(report, folder, warnings)


def judge_inputs(
    inputs: Inputs, settings: Settings, occasion: Occasion, inventory: Sequence[Device] = ()
) -> dict[str, Any]:
    """Judge without recording anything."""
    return _judge(inputs, settings, occasion, inventory)[0]


def _judge(
    inputs: Inputs,
    settings: Settings,
    occasion: Occasion,
    inventory: Sequence[Device],
    *,
    history: bool = False,
    collected: bool = False,
    fleet: Collection[str] = (),
    notes_waivers: bool = False,
) -> tuple[dict[str, Any], Comparison | None]:
    given = settings
    settings, occasion, freshness = as_packed(inputs, settings, occasion)
    profile, inspecting = settings.profile, occasion.playbook == "inspect" or occasion.replays_inspection
    site = Site([*settings.site.placements, *_workbooks(inputs)], settings.site.plan)
    visits = keep_apart(inputs.visits)
    freshness = as_of_the_run(inputs.runs, visits, freshness)
    cluster = build_cluster(visits, freshness, profile.optional_kinds, inventory, site)
    # Other playbooks only look up how bad a fault was when it was waived.
    remembers = history or (bool(profile.waivers) and not (inspecting or occasion.simulated))
    memory = load(settings.output, occasion.time) if remembers else Memory(occasion.time)
    sight = Sight(cluster, visits, memory, collected, fleet)
    comparison = Comparison(cluster, profile, sight) if history else None
    hardware = _find(cluster, profile, inspecting or profile.inspects, comparison, sight.unjudged)
    acceptance = judge_acceptance(inputs.runs, visits, cluster, hardware, profile)
    hardware = [root for root in (*hardware, *(acceptance.roots if acceptance else ())) if not root.explained]
    jobs = judge_jobs([*cluster.logs, *inputs.logs], cluster, hardware, profile, settings.job)
    roots = [*hardware, *jobs.roots]
    baselines = Baselines(settings.output if notes_waivers and profile.waivers else None, sight.key)
    waiving = apply_waivers(roots, profile.waivers, occasion.time, Ledger(sight).recall, baselines)
    baselines.save(occasion.time)
    report = build_report(cluster, hardware, jobs, acceptance, inputs, settings.language, occasion, waiving.marks)
    name = profile.name if profile is given.profile else Path(profile.name).name
    report.update(waivers=waiving.listing, profile={"name": name, "off": sorted(profile.off)})
    if comparison:
        comparison.describe(report, roots, jobs.stories, waiving)
    report["view"] = view_of(cluster, profile)
    report["sources"] = describe_sources(inputs.paths, given, site, occasion, inventory)
    return report, comparison


def _find(
    cluster: Cluster, profile: Profile, inspecting: bool, comparison: Comparison | None, unjudged: set[tuple[str, str]]
) -> list[Finding]:
    """The roots of every check that is on. Each device and rule that had no evidence is added to `unjudged`."""
    if cluster.links and not (inspecting or profile.diagnoses):
        raise InputError(f"profile {profile.name}: only inspect runs the checks that it leaves on; use inspect")
    roots = judge(cluster, profile)
    if inspecting:
        roots += inspect_cluster(cluster, profile, roots)
        unjudged.update((gap.device, rule) for gap in gaps(cluster, profile) for rule in gap.rules)
        cluster.coverage = with_gaps(cluster, profile)
    roots = without_off([root for root in roots if not root.explained], profile)
    if comparison:
        roots += comparison.judge(roots)
    own, failed = judge_checks(cluster, profile)
    unjudged.update((one.device, one.rule) for one in failed)
    cluster.coverage = _with_unjudged(cluster.coverage, failed)
    return [root for root in roots if not root.explained] + without_off(own, profile)


def _with_unjudged(coverage: list[Coverage], failed: Sequence[Unjudged]) -> list[Coverage]:
    """A user's check that could not be made is no pass."""
    by_device = {entry.device.name: entry for entry in coverage}
    for one in failed:
        if entry := by_device.get(one.device):
            if entry.status == "checked":
                entry = replace(entry, status="partial", problem=one.problem, detail=one.text)
            by_device[one.device] = replace(entry, gaps=[*entry.gaps, Gap(one.rule, one.problem, one.text, False)])
    return list(by_device.values())


def _earlier_visits(inputs: Inputs, bundles: Sequence[Path]) -> Iterator[VisitRef]:
    """They name the far end of a link that is down now. One that cannot be read is no fault of this run."""
    times = {visit.device.name: visit.time for visit in inputs.visits if visit.time is not None}
    for bundle in bundles:
        with suppress(InputError):
            yield from (ref for ref in read_bundle(bundle) if (ref.time or 0) < times.get(ref.device.name, 0))


def _workbooks(inputs: Inputs) -> Iterator[Placement]:
    """A workbook among the inputs may be the site's LLD. It is no evidence, so any other is only listed."""
    for path, name in inputs.site_files:
        try:
            yield from read_lld(path, name)
        except InputError as error:
            inputs.ignored.append(str(error))


def _drop_bystanders(inputs: Inputs, asked: set[str], fresh_after: float) -> None:
    """A triage that found no device to read must not pass on an earlier run's evidence."""
    fresh = {visit.device.name for visit in inputs.visits if asked and visit.time and visit.time >= fresh_after}
    wanted = asked | fresh | {visit.device.name for visit in inputs.visits if visit.time is None}
    inputs.visits = [visit for visit in inputs.visits if visit.device.name in wanted]


def _expect(inputs: Inputs, inventory: Sequence[Device], now: float | None = None) -> None:
    """A device of the inventory that no bundle holds must not pass unnoticed."""
    known = {visit.device.name for visit in inputs.visits}
    inputs.visits += [
        VisitRef.of(Visit(device, now, problem=Problem.NOT_COLLECTED))
        for device in inventory
        if device.name not in known
    ]


def _why_unusable(inputs: Inputs, settings: Settings) -> str:
    reasons = [(refusal.entry, refusal.reason, refusal.detail) for refusal in inputs.refused]
    reasons = reasons or [(str(path), "nothing_known", "") for path in settings.inputs]
    return "\n".join(
        printable(f"{name}: {say_refusal(settings.language, reason, detail)}. ")
        + say(settings.language, "fixes", reason)
        for name, reason, detail in reasons[:10]
    )
