"""A diagnosis: which evidence `diagnose`, `triage`, `acceptance` and the demo judge."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..common.cores import gc_paused
from ..common.files import scratch_folder
from ..evidence.bundle import list_bundles, read_bundle
from ..evidence.records import Device
from ..evidence.trial_store import is_run
from ..importers.inputs import Inputs, read_inputs
from ..jobs.keywords import keywords
from ..parsers.captures import parsing_once
from ..report.document import Occasion
from .intake import expect, require_evidence
from .judging import Round, judge_run
from .settings import Settings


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
        if settings.inputs and not bundle:
            require_evidence(inputs, settings)
        if bundle and not is_acceptance:
            _drop_bystanders(inputs, {visit.device.name for visit in read_bundle(bundle)}, now - settings.max_age)
        elif not (bundle or settings.inputs):
            expect(inputs, inventory)
        occasion = Occasion(playbook, now, simulated)
        return judge_run(inputs, settings, occasion, inventory, Round(), notes_waivers=not simulated)[0]


def _drop_bystanders(inputs: Inputs, asked: set[str], fresh_after: float) -> None:
    """A triage that found no device to read must not pass on an earlier run's evidence."""
    fresh = {visit.device.name for visit in inputs.visits if asked and visit.time and visit.time >= fresh_after}
    wanted = asked | fresh | {visit.device.name for visit in inputs.visits if visit.time is None}
    inputs.visits = [visit for visit in inputs.visits if visit.device.name in wanted]
