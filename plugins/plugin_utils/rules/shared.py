"""When all the links of one part fail together, the part is to blame and the links are its signs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from ..cluster.model import Cluster, End, Link
from ..parsers.ports import parent_port
from ..superpod import l1_ports
from .findings import Finding, Part, Place, one_root
from .signs import module_of, place_of

FEWEST_LINKS = 4
"""Fewer links than this can well fail together by chance."""
LINKS_OF = {"npu": 7, "cpu": 5}
_SEEN_FROM_AFAR = ("optic.media_snr_low", "optic.snr_spread")


def blame_shared_parts(cluster: Cluster, on_link: Mapping[Link, list[Finding]]) -> list[Finding]:
    """Return the new roots, largest part first. The roots of links that they explain hang under them."""
    parts = _Parts(cluster, on_link)
    return [*parts.switches(), *parts.hosts(), *parts.switch_chips(), *parts.xpus(), *parts.modules()]


class _Parts:
    def __init__(self, cluster: Cluster, on_link: Mapping[Link, list[Finding]]) -> None:
        self.cluster = cluster
        self.faults = {link: [root for root in roots if root.is_fault] for link, roots in on_link.items()}
        self.troubled = {end.device for link, roots in self.faults.items() if roots for end in link.ends}
        self.links: dict[str, list[Link]] = defaultdict(list)
        for link in cluster.links:
            in_use = link.b is not None or self.faults[link] or (link.a.up and link.a.up.value)
            if in_use and not any(end.shut_down for end in link.ends):
                for device in dict.fromkeys(end.device for end in link.ends if end.device in self.troubled):
                    self.links[device].append(link)

    def switches(self) -> Iterator[Finding]:
        for device, links in self.links.items():
            peers = {end.device for link in links for end in link.ends} - {device}
            if device not in self.cluster.hosts and len(peers) > 1:
                yield from self._blame("switch.all_links", Place(device, None), links, Part("board"))

    def hosts(self) -> Iterator[Finding]:
        for device, links in self.links.items():
            if device in self.cluster.hosts:
                planes = (links, [link for link in links if link.wired], [link for link in links if not link.wired])
                for plane in planes:
                    yield from self._blame("host.all_links", Place(device, None), plane, None)

    def switch_chips(self) -> Iterator[Finding]:
        for device, links in self.links.items():
            switch = self.cluster.switches.get(device)
            chips: dict[int, list[Link]] = defaultdict(list)
            for link in links if switch and switch.is_l1 else ():
                port = next(end for end in reversed(link.ends) if end.device == device)
                if wired := l1_ports().get(port.component or ""):
                    chips[wired.switch_chip].append(link)
            for chip, own in chips.items():
                place, inward = Place(device, f"chip {chip}"), [link for link in own if link.wired]
                for group in (own, inward, [link for link in own if not link.wired]):
                    yield from self._blame("hccs.switch_chip", place, group, Part("board"))
                cpus = [link for link in inward if (link.a.component or "").startswith("CPU")]
                for root in self._blame("hccs.cpu_board", place, cpus, None):
                    root.suspect = "undetermined"
                    yield root

    def xpus(self) -> Iterator[Finding]:
        groups: dict[Place, list[Link]] = defaultdict(list)
        cleared = set()
        for link in self.cluster.links:
            if link.wired and self.faults[link]:
                groups[place_of(link.a)].append(link)
            elif link.wired and link.ends[-1].hccs.snr:
                cleared.add(place_of(link.a))
        for place, links in groups.items():
            kind = (place.component or "").partition(" ")[0].lower()
            if len(links) == LINKS_OF[kind]:
                for root in self._blame("hccs.xpu", place, links, Part(kind)):
                    root.peer = place_of(links[0].ends[-1])
                    yield root
            elif place not in cleared:
                # The cable is to blame only if another link of the same XPU was read, and is good.
                for root in one_root(root for link in links for root in self.faults[link] if root.suspect == "path"):
                    root.suspect, root.part, root.action = "undetermined", None, "hccs_swap"

    def modules(self) -> Iterator[Finding]:
        """The parts of a split port share a module, as do pairs of A3 chips."""
        groups: dict[Hashable, list[tuple[End, Link]]] = defaultdict(list)
        for device, links in self.links.items():
            for link in links:
                for end in link.ends:
                    if end.device == device and not link.wired:
                        groups[self._module_key(end)].append((end, link))
        for members in groups.values():
            if len(members) > 1:
                own = [root for end, link in members for root in self.faults[link] if _blames_module(root, end)]
                self._forget(members, one_root(own), own[1:])
                yield from self._whole_module(members)

    def _whole_module(self, members: list[tuple[End, Link]]) -> Iterator[Finding]:
        ends, links = [end for end, _ in members], [link for _, link in members]
        found = [
            [root for root in self.faults[link] if _could_be(root, end.device, own=False)] for end, link in members
        ]
        if not all(found):
            return
        roots = [root for of_link in found for root in of_link]
        far = {self._module_key(other) for link in links for other in link.ends if other not in ends}
        places = set(map(place_of, ends))
        seen_afar = any(
            one.place not in places and one.rule.startswith("optic.rx")
            for root in roots
            for one in (root, *root.effects)
        )
        if len(far) == 1 or (seen_afar and all(root.suspect == "path" for root in roots)):
            # The links share their fibre as well, or light is lost on its way out: it is one cable.
            self._forget(members, one_root(roots), roots[1:])
        else:
            yield from self._blame("optic.shared_module", place_of(ends[0]), links, module_of(ends[0]), fewest=2)

    def _forget(self, members: list[tuple[End, Link]], kept: list[Finding], explained: Iterable[Finding]) -> None:
        gone = set(explained) - set(kept)
        for _, link in members:
            self.faults[link] = [root for root in self.faults[link] if root not in gone]

    def _blame(
        self, rule: str, place: Place, links: list[Link], part: Part | None, fewest: int = FEWEST_LINKS
    ) -> Iterator[Finding]:
        found = [[root for root in self.faults[link] if _could_be(root, place.device)] for link in links]
        if len(links) < fewest or not all(found):
            return
        signs = [root for of_link in found for root in of_link]
        evidence = [of_link[0].evidence[0] for of_link in found]
        root = Finding(rule, "warning", place, evidence, {"value": str(len(links))}, part=part)
        root.explain(signs)
        if rule == "switch.all_links" and len(root.hosts) > 1:
            root.hosts = ()  # They are victims of the switch.
        for link, of_link in zip(links, found):
            self.faults[link] = [other for other in self.faults[link] if other not in of_link]
        yield root

    def _module_key(self, end: End) -> Hashable:
        if not end.on_host:
            return end.device, parent_port(end.component or "")
        host = self.cluster.hosts.get(end.device)
        if host is None or host.generation not in ("a3", "950", None):
            return end
        if end.module_serial:
            return end.device, end.module_serial
        chip = next((npu.id for npu in host.npus.values() if end in npu.ends), None)
        if chip is None or host.generation != "a3" or not end.optics:
            return end
        # An absent module has no serial. The others tell how this board pairs its chips: n with n+8, or even with odd.
        serials = {npu.id: npu.ethernet.module_serial for npu in host.npus.values() if npu.ethernet}
        by_eight = any(serials.get(low) and serials.get(low) == serials.get(low + 8) for low in range(8))
        return end.device, chip % 8 if by_eight else chip // 2


def _blames_module(root: Finding, end: End) -> bool:
    return root.suspect == "device" and root.place == place_of(end) and root.part == module_of(end)


def _could_be(root: Finding, device: str, own: bool = True) -> bool:
    """Whether a part of `device` could cause this. It cannot make a far laser weak, but can read its light badly."""
    if root.suspect != "device":
        return True
    if root.place.device == device:
        return own
    return root.rule in _SEEN_FROM_AFAR
