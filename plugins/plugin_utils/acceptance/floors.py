"""The floor under a figure: the profile's own, else a share of the reference figure, else none."""

from __future__ import annotations

from typing import Any

from ..common.tables import load_table
from ..rules.profile import Profile
from ..rules.sections.acceptance import METRICS, chip_key
from .figures import BY_CARD
from .records import Attempt, Floor, Result

FLOORS: dict[str, Any] = load_table(__file__, "floors.yml")
FULL_SPEED_BYTES = 32 << 20
"""Smaller copies do not fill the link, so no floor suits them."""


def floor_of(result: Result, attempt: Attempt, profile: Profile) -> Floor | None:
    if result.link == BY_CARD or (attempt.size_bytes or FULL_SPEED_BYTES) < FULL_SPEED_BYTES:
        return None
    names, units = _names(result, profile), _units(result)
    if not units:
        return None
    for name in (*names, "all"):
        if (name, result.metric) in profile.acceptance.floors:
            own = profile.acceptance.floors[name, result.metric]
            return None if own is None else Floor(own * units, "profile")
    if result.is_pair and result.link and not result.link.startswith(("HCCS", "SIO")):
        return None  # No reference figure was measured over PCIe.
    for name in names:
        if entry := FLOORS["figures"].get(name, {}).get(result.metric):
            return Floor(entry[0] * units * profile.acceptance.floor_ratio, "reference", entry[1])
    return None


def _names(result: Result, profile: Profile) -> list[str]:
    """From the bin to the family. Saved output may not name its chip, and then the order does."""
    chip = next(iter(result.chips or result.server.chips.values()), None)
    if chip and chip.name:
        return [chip.model, chip_key(chip.name), result.server.family]
    return [chip_key(name) for name in profile.order.chips if len(profile.order.chips) == 1]


def _units(result: Result) -> float:
    """How many chips' figures, or on A3 cards', this one is the sum of. 0 where that is not known."""
    if METRICS.get(result.metric) not in ("TFLOPS", "TOPS"):
        return 1
    server = result.server
    chips = result.chips or (tuple(server.chips.values()) if server.count else ())
    return len(chips) / 2 if server.family == "a3" else len(chips)
