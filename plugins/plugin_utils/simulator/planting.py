"""Choosing where the faults of a spec go, and writing their answer key."""

from __future__ import annotations

from collections import Counter
from random import Random
from typing import Any

from ..errors import InputError
from .devices import Host, Switch
from .faults import DEMO, KINDS, Blame, NpuLink, Onset, Site
from .spec import Spec, require_known


def find_sites(hosts: list[Host], switches: list[Switch]) -> dict[str, list[Site]]:
    sites: dict[str, list[Site]] = {kind.site: [] for kind in KINDS.values()}
    for host in hosts:
        sites["bmc"].append(Site(host, (host.name, host.bmc.name), (host.bmc,)))
        for chip in host.chips:
            parts: tuple[object, ...] = (chip,)
            if chip.end and chip.end.far:
                npu, port = chip.end, chip.end.far
                parts = (chip, npu.module, port.module)
                sites["npu_link"].append(Site(NpuLink(host, chip, npu, port), (host.name, port.device), parts))
            site = Site((host, chip), (host.name,), parts)
            sites["chip"].append(site)
            if host.generation.hbm_mb:
                sites["hbm_chip"].append(site)
    names = {switch.name for switch in switches}
    for switch in switches:
        sites["switch"].append(Site(switch, (switch.name,), (switch,)))
        for end in (port.end for port in switch.ports):
            if end.far and end.far.device in names:
                sites["uplink"].append(Site(end, (end.device, end.far.device), (end.module, end.far.module)))
    return sites


class _Planter:
    def __init__(self, spec: Spec, hosts: list[Host], switches: list[Switch]) -> None:
        self.random = Random(f"{spec.seed}/faults")
        # A fault on a device that is switched off could not be found.
        self.free = {
            name: [site for site in sites if set(site.devices).isdisjoint(spec.off)]
            for name, sites in find_sites(hosts, switches).items()
        }
        self.hits: Counter[str] = Counter()

    def has_room(self, kind: str) -> bool:
        return bool(self.free[KINDS[kind].site])

    def plant(self, kind: str) -> dict[str, Any]:
        if not self.has_room(kind):
            raise InputError(f"simulator: no free place for a '{kind}' fault; add devices or plant fewer faults")
        sites = self.free[KINDS[kind].site]
        fewest = min(self.hits[site.devices[0]] for site in sites)
        site = self.random.choice([site for site in sites if self.hits[site.devices[0]] == fewest])
        self.hits[site.devices[0]] += 1
        taken = set(site.parts)
        self.free = {name: [s for s in free if taken.isdisjoint(s.parts)] for name, free in self.free.items()}
        return _answer(kind, KINDS[kind].plant(Onset(self.random, -self.random.randrange(900, 7200)), site.target))

    def plant_any(self) -> dict[str, Any]:
        kinds = [kind for kind in KINDS if self.has_room(kind)]
        return self.plant(self.random.choice(kinds or list(KINDS)))


def plant_faults(spec: Spec, hosts: list[Host], switches: list[Switch]) -> list[dict[str, Any]]:
    """Plant the faults of `spec`, each on parts of its own, and return one answer for each."""
    if spec.faults == "none":
        return []
    planter = _Planter(spec, hosts, switches)
    if spec.faults == "demo":
        return [planter.plant(kind) for kind in DEMO if planter.has_room(kind)]
    if isinstance(spec.faults, int):
        if spec.faults < 0:
            raise InputError("simulator: the number of faults cannot be negative")
        return [planter.plant_any() for _ in range(spec.faults)]
    kinds = [spec.faults] if isinstance(spec.faults, str) else spec.faults
    require_known("fault", kinds, KINDS)
    return [planter.plant(kind) for kind in kinds]


def _answer(kind: str, blame: Blame) -> dict[str, Any]:
    return {
        "kind": kind,
        **blame.place._asdict(),
        "peer": blame.peer._asdict() if blame.peer else None,
        "suspect": blame.suspect,
        "either_end": blame.either_end,
        "serial": blame.serial,
        "drain": blame.drain,
        "also": [place._asdict() for place in blame.also],
        "affected": [place._asdict() for place in blame.affected],
    }
