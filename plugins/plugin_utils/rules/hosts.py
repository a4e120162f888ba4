"""One host: its NPUs, and which of their faults, their links' and its BMC's are one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping

from ..cluster.model import Host, Npu, Switch
from .bmcs import BmcFindings
from .findings import Finding, Place, one_root
from .npus import judge_driver, judge_npu, missing_npus, reports_link_only
from .profile import Profile
from .signs import place_of

_STOPS_THE_HOST = ("bmc.power", "bmc.power_module", "bmc.overheat", "bmc.coolant_leak")
_STOPS_THE_CHIP = (*_STOPS_THE_HOST, "bmc.npu_lost")


def judge_host(host: Host, profile: Profile, bmc: BmcFindings, link_roots: list[Finding]) -> list[Finding]:
    """Return the host's own findings. `link_roots` are those of its links, which they may explain or follow from."""
    name = host.device.name
    listed = {npu.id for npu in host.npus.values() if npu.listed}
    lost = {chip for event in bmc.on_npus if event.finding.rule == "bmc.npu_lost" for chip in event.chips}
    missing = missing_npus(host, profile, lost - listed)
    signs = {npu.id: list(judge_npu(host, npu, profile)) for npu in host.npus.values()}
    for chip, finding in missing.items():
        signs[chip] = [finding, *signs.get(chip, [])]
    about_link = {event.finding for event in bmc.on_npus if event.about_link}
    for event in bmc.on_npus:
        chip = next((chip for chip in event.chips if signs.get(chip)), event.chips[0])
        event.finding.place = Place(name, f"NPU {chip}")
        signs.setdefault(chip, []).append(event.finding)
    at: dict[Place | None, list[Finding]] = defaultdict(list)
    for root in link_roots:
        for place in {root.place, root.peer} if root.is_fault else ():
            at[place].append(root)
    for chip, found in signs.items():
        npu = host.npus.get(chip) or Npu(chip)
        places = sorted({Place(name, npu.component), *map(place_of, npu.ends)})
        _join_npu_and_links(npu, found, [root for place in places for root in at[place]], about_link)
    for event in bmc.on_npus:
        if event.finding.rule in _STOPS_THE_CHIP:
            # An event that names only a board stops both its dies.
            dies = [Place(name, f"NPU {chip}") for chip in event.chips]
            event.finding.explain(
                root for die in dies for root in at[die] if root.suspect != "device" or _on_hccs(root)
            )
    _join_lost_cards(host, missing, at[Place(name, None)])
    own = [finding for found in signs.values() for finding in found] + judge_driver(host)
    # A host that lost its driver, its power or its cooling loses its links and its chips with them.
    whole = [root for root in at[Place(name, None)] if root.rule in ("host.all_links", "link.down")]
    for cause in (root for root in own if root.rule == "npu.driver_failed"):
        cause.explain(whole)
    for cause in (root for root in bmc.own if root.rule in _STOPS_THE_HOST):
        cause.explain([*whole, *(root for root in own if root.rule in ("npu.missing", "npu.driver_failed"))])
    return own


def _join_npu_and_links(npu: Npu, signs: list[Finding], links: list[Finding], about_link: set[Finding]) -> None:
    """A lost chip explains its links. A chip that only complains of a link is explained by that link."""
    optical = [root for root in links if root.rule.startswith("optic.")]
    hccs = [root for root in links if _on_hccs(root)]
    network = optical + [root for root in links if root not in optical and root not in hccs]
    down = [root for root in links if root.rule in ("link.down", "hccs.xpu", "hccs.rx_timeout")]
    signs = sorted(signs, key=lambda sign: sign.rule not in _STOPS_THE_HOST)
    if any(sign.rule == "npu.missing" for sign in signs):
        # What the chip read from its module while it still answered is a fault of its own.
        own = {place_of(end) for end in npu.ends if end.optic_with("tx_dbm")}
        signs[0].explain([*signs, *(root for root in links if not (root in optical and root.place in own))])
        return
    for module in (root for root in optical if " optic " in str(root.place)):
        # On Ascend 950, a module that is absent cannot say which ports it serves.
        module.explain(root for root in down if root not in hccs)
    if network:
        network[0].explain(sign for sign in signs if sign in about_link or reports_link_only(sign, npu))
    for degraded in (sign for sign in signs if sign.rule == "hccs.degraded" and hccs):
        _join_degraded(degraded, hccs)
    for root in one_root(
        sign for sign in signs if not sign.explained and sign.rule != "hccs.degraded" and sign not in about_link
    ):
        if root.severity == "critical" and root.rule != "npu.hbm_ecc":
            root.explain(down)


def _join_degraded(degraded: Finding, hccs: list[Finding]) -> None:
    """The chip does not say which of its links it means, so the switch's finding names the port."""
    first = next((root for root in hccs if root.rule == "link.lanes_lost"), hccs[0])
    if first.rule == "link.lanes_lost":
        degraded.peer, degraded.action = first.place, first.action
        degraded.explain([first])
    else:
        first.explain([degraded])


def join_untied_l1s(switches: Mapping[str, Switch], roots: list[Finding]) -> None:
    """Lanes that an L1 of unknown host has lost to a chip are those that the same chip of one possible host misses.

    That holds only if every possible host's L1 was read, and no other of these L1s and chips has a fault there.
    """
    at: dict[Place | None, list[Finding]] = defaultdict(list)
    for root in roots:
        for place in {root.place, root.peer} if root.is_fault else ():
            at[place].append(root)
    for lost in (root for root in roots if root.rule == "link.lanes_lost" and root.is_fault):
        hosts = switches[lost.place.device].host_candidates if lost.place.device in switches else []
        if not (hosts and lost.peer and lost.peer.device == lost.place.device):
            continue
        l1s = [name for name, l1 in switches.items() if l1.host_candidates == hosts and _has_lane_counts(l1)]
        others = [root for name in (*hosts, *l1s) for root in at[Place(name, lost.peer.component)] if root is not lost]
        if len(l1s) >= len(hosts) and [root.rule for root in others] == ["hccs.degraded"]:
            _join_degraded(others[0], [lost])


def _has_lane_counts(switch: Switch) -> bool:
    return any(port.width for port in switch.ports.values())


def _on_hccs(root: Finding) -> bool:
    return root.rule.startswith("hccs.") or root.action == "hccs_swap"


def _join_lost_cards(host: Host, missing: dict[int | None, Finding], nameless: list[Finding]) -> None:
    """Two dies that are gone from one card are one fault. So is a dark switch port whose NPU has no known id."""
    cards: dict[int | None, list[Finding]] = defaultdict(list)
    for chip, finding in sorted(missing.items(), key=lambda item: item[0] or 0):
        cards[None if chip is None else chip // host.chips_per_card].append(finding)
    for findings in cards.values():
        findings[0].explain(findings[1:])
    for findings in list(cards.values())[:1]:
        findings[0].explain(root for root in nameless if root.suspect == "undetermined")
