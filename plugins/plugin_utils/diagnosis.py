"""The pipeline from evidence to a report. The plugins and the command both come in here."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from .acceptance.verdict import as_of_the_run, judge_acceptance
from .cluster.build import build_cluster
from .cluster.facts import Freshness
from .cluster.rivals import keep_apart
from .errors import InputError
from .evidence.bundle import list_bundles, read_bundle
from .evidence.records import Device, Problem, Visit, VisitRef
from .evidence.trial_store import is_run
from .importers.inputs import Inputs, read_inputs
from .jobs.keywords import keywords
from .jobs.verdict import judge_jobs
from .report.document import Occasion, build_report
from .report.wording import say
from .rules.engine import judge
from .settings import Settings
from .site.lld import read_lld
from .site.records import Placement, Site


def diagnose(
    settings: Settings,
    playbook: str = "diagnose",
    inventory: Sequence[Device] = (),
    bundle: Path | None = None,
    simulated: bool = False,
) -> dict[str, Any]:
    """Judge the inputs, or else all that was collected, and return the content of report.json.

    `bundle` is what a triage has just collected. Its devices are the ones asked for: others are judged
    with them while their evidence is fresh, and left out after that. It may also be an acceptance run.
    """
    now = time.time()
    # A triage's inputs come on top of what was collected; the demo and an acceptance run stand apart from both.
    is_acceptance = bundle is not None and is_run(bundle)
    apart = simulated or is_acceptance
    paths = [] if apart else list(settings.inputs)
    if not apart and (bundle or not settings.inputs):
        paths += list_bundles(settings.output)
    paths += [bundle] if bundle else []
    with tempfile.TemporaryDirectory(prefix="npuops-") as scratch:
        inputs = read_inputs(paths, Path(scratch), keywords(settings.profile))
        if settings.inputs and not bundle and not (inputs.visits or inputs.logs or inputs.runs):
            raise InputError(_why_unusable(inputs, settings))
        if bundle and not is_acceptance:
            _drop_bystanders(inputs, {visit.device.name for visit in read_bundle(bundle)}, now - settings.max_age)
        elif not (bundle or settings.inputs):
            _expect(inputs, inventory)
        return judge_inputs(inputs, settings, Occasion(playbook, now, simulated), inventory)


def judge_inputs(
    inputs: Inputs, settings: Settings, occasion: Occasion, inventory: Sequence[Device] = ()
) -> dict[str, Any]:
    site = Site([*settings.site.placements, *_workbooks(inputs)], settings.site.plan)
    visits = keep_apart(inputs.visits)
    freshness = as_of_the_run(inputs.runs, visits, Freshness(occasion.time, settings.max_age))
    cluster = build_cluster(visits, freshness, settings.profile.optional_kinds, inventory, site)
    hardware = judge(cluster, settings.profile)
    acceptance = judge_acceptance(inputs.runs, visits, cluster, hardware, settings.profile)
    hardware = [root for root in (*hardware, *(acceptance.roots if acceptance else ())) if not root.explained]
    jobs = judge_jobs([*cluster.logs, *inputs.logs], cluster, hardware, settings.profile, settings.job)
    return build_report(cluster, hardware, jobs, acceptance, inputs, settings.language, occasion)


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


def _expect(inputs: Inputs, inventory: Sequence[Device]) -> None:
    """A device of the inventory that no bundle holds must not pass unnoticed."""
    known = {visit.device.name for visit in inputs.visits}
    inputs.visits += [
        VisitRef.of(Visit(device, None, problem=Problem.NOT_COLLECTED))
        for device in inventory
        if device.name not in known
    ]


def _why_unusable(inputs: Inputs, settings: Settings) -> str:
    reasons = [(refusal.entry, refusal.reason, refusal.detail) for refusal in inputs.refused]
    reasons = reasons or [(str(path), "nothing_known", "") for path in settings.inputs]
    return "\n".join(
        f"{name}: {say(settings.language, 'reasons', reason)}{f' ({detail})' if detail else ''}. "
        + say(settings.language, "fixes", reason)
        for name, reason, detail in reasons[:10]
    )
