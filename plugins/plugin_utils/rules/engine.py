"""Running every rule, and joining the findings that are one fault seen from several places."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable

from ..cluster.model import Cluster, End, Host, Npu
from ..parsers.ports import parent_port
from .bmcs import NPU_LOST, NpuAlarm, judge_bmc
from .findings import Finding, Place, one_root
from .links import judge_link
from .npus import judge_driver, judge_npu, missing_npus, reports_link_only
from .profile import Profile
from .signs import place_of
from .switches import judge_switch

_ABOUT_THE_LINK = re.compile(r"optical|transceiver|link|network", re.IGNORECASE)
_WHOLE_MODULE = ("optic.absent", "optic.control_unreachable")


def judge(cluster: Cluster, profile: Profile) -> list[Finding]:
    """Return the root findings; each holds its effects."""
    roots: list[Finding] = []
    on_link: dict[Place, list[Finding]] = {}
    for link in cluster.links:
        found = judge_link(link, profile, [end.device for end in link.ends if end.device in cluster.hosts])
        on_link.update((place_of(end), found) for end in link.ends)
        roots += found
    npu_alarms: dict[str, list[NpuAlarm]] = defaultdict(list)
    for bmc in cluster.bmcs.values():
        own, on_npus = judge_bmc(bmc)
        roots += own
        if bmc.host:
            npu_alarms[bmc.host.device.name] += on_npus
    for name, host in cluster.hosts.items():
        roots += _judge_host(host, profile, npu_alarms[name], on_link)
    for switch in cluster.switches.values():
        roots += judge_switch(switch)
    _join_shared_modules(_still_roots(roots), cluster)
    return _still_roots(roots)


def _still_roots(findings: list[Finding]) -> list[Finding]:
    explained = {effect for finding in findings for effect in finding.effects}
    return [finding for finding in findings if finding not in explained]


def _judge_host(
    host: Host, profile: Profile, alarms: list[NpuAlarm], on_link: dict[Place, list[Finding]]
) -> list[Finding]:
    listed = {npu.id for npu in host.npus.values() if npu.listed}
    lost = {chip for alarm in alarms if alarm.code == NPU_LOST for chip in alarm.chips}
    missing = missing_npus(host, profile, lost - listed)
    signs = {npu.id: list(judge_npu(host, npu, profile)) for npu in host.npus.values()}
    for chip, finding in missing.items():
        signs[chip] = [finding, *signs.get(chip, [])]
    for alarm in alarms:
        chip = next((chip for chip in alarm.chips if signs.get(chip)), alarm.chips[0])
        alarm.finding.place = Place(host.device.name, f"NPU {chip}")
        signs.setdefault(chip, []).append(alarm.finding)
    roots = {}
    for chip, found in signs.items():
        npu = host.npus.get(chip) or Npu(chip)
        places = {Place(host.device.name, npu.component), *map(place_of, npu.ends)}
        links = [root for place in sorted(places) for root in on_link.get(place, []) if root.is_fault]
        roots[chip] = _join_npu_and_links(npu, found, links)
    _join_lost_cards(host, missing, on_link)
    found = [root for of_chip in roots.values() for root in of_chip]
    for failure in judge_driver(host):
        failure.explain(root for root in on_link.get(Place(host.device.name, None), []) if root.rule == "link.down")
        found.append(failure)
    return found


def _join_npu_and_links(npu: Npu, signs: list[Finding], links: list[Finding]) -> list[Finding]:
    """A lost chip explains its links. A chip that only complains of its link is explained by it."""
    causes = [root for root in links if root.rule.startswith("optic.")]
    bare = [root for root in links if root.rule == "link.down"]
    if signs and signs[0].rule == "npu.missing":
        # What the chip read from its module while it still answered is a fault of its own.
        own = {place_of(end) for end in npu.ends if end.optic_with("tx_dbm")}
        signs[0].explain([*signs[1:], *(root for root in links if not (root in causes and root.place in own))])
        return signs[:1]
    if causes:
        # On Ascend 950, a module that is absent cannot say which ports it serves.
        causes[0].explain(bare if " optic " in str(causes[0].place) else ())
    if links:
        echoes = [
            one
            for one in signs
            if reports_link_only(one, npu) or (one.rule == "bmc.alarm" and _ABOUT_THE_LINK.search(one.values["text"]))
        ]
        (causes or links)[0].explain(echoes)
        signs = [one for one in signs if one not in echoes]
    roots = one_root(signs)
    if roots and roots[0].rule == "npu.unhealthy" and roots[0].severity == "critical" and not causes:
        roots[0].explain(bare)
    return roots


def _join_lost_cards(host: Host, missing: dict[int | None, Finding], on_link: dict[Place, list[Finding]]) -> None:
    """Two dies that are gone from one card are one fault. So is a dark switch port whose NPU has no known id."""
    cards: dict[int | None, list[Finding]] = defaultdict(list)
    for chip, finding in sorted(missing.items(), key=lambda item: item[0] or 0):
        cards[None if chip is None else chip // host.chips_per_card].append(finding)
    for findings in cards.values():
        findings[0].explain(findings[1:])
    if missing:
        nameless = on_link.get(Place(host.device.name, None), [])
        next(iter(cards.values()))[0].explain(root for root in nameless if root.suspect == "undetermined")


def _join_shared_modules(roots: list[Finding], cluster: Cluster) -> None:
    """The parts of a split port share a module, as do pairs of A3 chips."""
    ends = {place_of(end): end for link in cluster.links for end in link.ends}
    by_module: dict[Hashable, list[Finding]] = defaultdict(list)
    for root in roots:
        if root.suspect == "device" and root.part and root.part.kind == "optical_module" and root.place in ends:
            by_module[_module_key(root, ends[root.place], cluster)].append(root)
    for found in by_module.values():
        one_root(found)


def _module_key(root: Finding, end: End, cluster: Cluster) -> Hashable:
    if not end.on_host:
        return end.device, parent_port(end.component or "")
    host = cluster.hosts.get(end.device)
    if host is None or host.generation not in ("a3", "950"):
        return root.place
    if end.module_serial:
        return end.device, end.module_serial
    # An absent module has no serial. The others tell how this board pairs its chips: n with n+8, or even with odd.
    serials = {npu.id: npu.ends[0].module_serial for npu in host.npus.values() if npu.ends}
    by_eight = any(serials.get(chip) and serials.get(chip) == serials.get(chip + 8) for chip in range(8))
    chip = next((npu.id for npu in host.npus.values() if end in npu.ends), None)
    if chip is None or host.generation != "a3" or root.rule not in _WHOLE_MODULE:
        return root.place
    return end.device, chip % 8 if by_eight else chip // 2
