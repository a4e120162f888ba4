"""What a run makes of evidence that is missing or unusable."""

from __future__ import annotations

from collections.abc import Sequence

from ..common.errors import InputError
from ..common.text import printable
from ..evidence.records import Device, Problem, Visit, VisitRef
from ..importers.inputs import Inputs
from ..report.wording import say, say_refusal
from .settings import Settings


def expect(inputs: Inputs, inventory: Sequence[Device], now: float | None = None) -> None:
    """A device of the inventory that no bundle holds must not pass unnoticed."""
    known = {visit.device.name for visit in inputs.visits}
    inputs.visits += [
        VisitRef.of(Visit(device, now, problem=Problem.NOT_COLLECTED))
        for device in inventory
        if device.name not in known
    ]


def require_evidence(inputs: Inputs, settings: Settings) -> None:
    if inputs.visits or inputs.logs or inputs.runs:
        return
    reasons = [(refusal.entry, refusal.reason, refusal.detail) for refusal in inputs.refused]
    reasons = reasons or [(str(path), "nothing_known", "") for path in settings.inputs]
    lines = (
        printable(f"{name}: {say_refusal(settings.language, reason, detail)}. ")
        + say(settings.language, "fixes", reason)
        for name, reason, detail in reasons[:10]
    )
    raise InputError("\n".join(lines))
