"""Tests across servers. Both hosts are first held, which proves them idle and locked; only then is the test started."""

from __future__ import annotations

import secrets
import shlex
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from ..acceptance.allreduce import next_pairs
from ..collect.bench import MARKER, Order
from ..evidence.trial_store import read_run
from ..evidence.trials import Halt, Step, Trial
from ..rules.profile import Profile
from .catalogue import Variant, table, variants
from .contact import next_attempt
from .plan import missing_consents, unpaired_step
from .state import HOLD, Course, Host, Job, Ledger, Pairing, Stage

ALL_REDUCE = "allreduce.pair"
_MOST_TRIES = 3
_HOLD_MARGIN = 1800
_SEND_WITHIN = 120
_LEAD = 30
_PASSING = (Halt.TIME_LIMIT.value, Halt.INTERRUPTED.value, Halt.CANCELLED.value)
"""A hold that ended so says nothing against its host."""


class Pairs:
    def __init__(self, ledger: Ledger, course: Course, hosts: dict[str, Host]) -> None:
        """`hosts` are those in the play."""
        self._ledger, self._course, self._hosts = ledger, course, hosts

    def advance(self, has_room: Callable[[list[Host]], bool]) -> None:
        steps = {"holding": self._launch, "running": self._release, "parting": self._part}
        for pairing in [each for each in self._course.pairings if each.stage != "queued"]:
            steps[pairing.stage](pairing, [self._hosts[name] for name in pairing.hosts if name in self._hosts])
        for pairing in [each for each in self._course.pairings if each.stage == "queued"]:
            pair = [self._hosts[name] for name in pairing.hosts if name in self._hosts]
            if len(pair) < 2 or any(self._obstacle(host, pairing.variant) for host in pair):
                self._course.pairings.remove(pairing)
            elif not any(host.jobs or self.is_paired(host) for host in pair) and has_room(pair):
                self._hold(pairing, pair)

    def is_paired(self, host: Host) -> bool:
        return any(each.stage != "queued" and host.device.name in each.hosts for each in self._course.pairings)

    def choose(self, profile: Callable[[], Profile]) -> None:
        """Queue the pairs of a retest, then a first one for every host, then those that the results ask for."""
        for host in self._hosts.values():
            for name, _, peer in (step.partition(":") for step in host.again or ()):
                if variants()[name].across and peer in self._hosts:
                    self._queue(name, host, self._hosts[peer])
        for variant in variants().values():
            if variant.across and not self._course.pairings:
                self._cover(variant)
        if not self._course.pairings and any(name == ALL_REDUCE for name, *_ in self._course.tried):
            for launcher, peer in next_pairs(read_run(self._ledger.folder), profile()):
                if launcher in self._hosts and peer in self._hosts:
                    self._queue(ALL_REDUCE, self._hosts[launcher], self._hosts[peer])

    def excuse(self, host: Host) -> None:
        """Record why a host that is leaving took no part."""
        for name in list(host.wants):
            self._record_unpaired(host, variants()[name], self._obstacle(host, name) or (Halt.NO_PEER.value, ""))

    def _cover(self, variant: Variant) -> None:
        for host in [host for host in self._hosts.values() if host.active and variant.name in host.wants]:
            busy = {name for each in self._course.pairings for name in each.hosts}
            if host.device.name in busy:
                continue
            # Best is a peer that needs the test too, then one that is free.
            peers = sorted(
                self._hosts.values(), key=lambda peer: (peer.device.name in busy, variant.name not in peer.wants)
            )
            if not any(self._queue(variant.name, host, peer) for peer in peers):
                detail = "no other host of this kind is ready, in this play and within ascend_rack_limit"
                self._record_unpaired(host, variant, self._obstacle(host, variant.name) or (Halt.NO_PEER.value, detail))

    def _queue(self, name: str, host: Host, peer: Host) -> bool:
        key = [name, *sorted([host.device.name, peer.device.name])]
        if host is peer or self._obstacle(host, name) or self._obstacle(peer, name) or key in self._course.tried:
            return False
        if _kind(host, name) != _kind(peer, name) or (host.rack == peer.rack and self._course.rack_limit < 2):
            return False
        self._course.tried.append(key)
        self._course.pairings.append(Pairing(name, [host.device.name, peer.device.name]))
        return True

    def _obstacle(self, host: Host, name: str) -> tuple[str, str] | None:
        lacking = missing_consents(variants()[name], host.terms)
        if lacking:
            return Halt.NO_CONSENT.value, f"ascend_allow lacks {', '.join(lacking)}"
        if host.barred:
            return host.barred
        if not (host.active and host.stage is Stage.WORK and host.outfit):
            return Halt.UNREACHABLE.value, host.given_up
        if name == ALL_REDUCE and not (host.outfit.mpi and host.outfit.all_reduce_test):
            return Halt.NO_MPI.value, f"{'all_reduce_test' if host.outfit.mpi else 'mpirun'} was not found"
        return None

    def _record_unpaired(self, host: Host, variant: Variant, why: tuple[str, str]) -> None:
        step = unpaired_step(variant)
        with self._ledger.trials(host) as record:
            record.trials.append(Trial(step.id, next_attempt(record, step.id), halt=Halt(why[0]), detail=why[1]))
        host.wants.remove(variant.name)

    def _hold(self, pairing: Pairing, pair: list[Host]) -> None:
        self._course.holds += 1
        pairing.stage, pairing.token, pairing.attempt = "holding", secrets.token_hex(16), 0
        pairing.tries += 1
        limit = variants()[pairing.variant].time_limit({}) + _HOLD_MARGIN
        for host in pair:
            host.jobs.append(Job(Order(HOLD, self._course.holds, (), limit, token=pairing.token)))
            host.hold, host.hold_halt, host.admitted, host.urgent = "asked", None, True, True

    def _launch(self, pairing: Pairing, pair: list[Host]) -> None:
        if len(pair) < 2 or not all(host.active and host.hold for host in pair):
            self._end_holds(pairing, pair)
        elif all(host.hold == "held" and not host.silent_since for host in pair):
            variant, now = variants()[pairing.variant], time.time()
            # Both ends must hear of it first, and a round over many hosts takes its time.
            lead = max(_LEAD * pair[0].terms.pace, 3 * (now - self._course.round_began) + 4)
            for end, host in enumerate(pair[:1] if pairing.variant == ALL_REDUCE else pair):
                order = self._order(variant, end, pair, pairing.token, now + lead)
                order = self._enter(host, pair[1 - end], variant, order)
                host.jobs.append(Job(order, variant.takes, now + max(_SEND_WITHIN, lead)))
                host.hold, host.urgent = "released", True
                pairing.attempt = pairing.attempt or order.attempt
            pairing.stage = "running"

    def _order(self, variant: Variant, end: int, pair: list[Host], token: str, start_at: float) -> Order:
        host, peer = pair[end], pair[1 - end]
        assert host.outfit
        order = Order(f"{variant.name}:{peer.device.name}", 0, (), variant.time_limit({}), needs_root=variant.root)
        own, other = self._addresses([host, peer])
        if variant.name != ALL_REDUCE:
            command = variant.run.format(end=end, own=shlex.quote(own), peer=shlex.quote(other))
            return replace(order, argv=tuple(shlex.split(command)), command=command, start_at=start_at)
        mpi, chips = table("mpi")[host.outfit.mpi or ""], len(host.outfit.chips)

        def filled(hostfile: str, program: str) -> str:
            hosts = mpi["hosts"].format(hostfile=hostfile, marker=MARKER)
            return variant.run.format(hosts=hosts, ranks=2 * chips, chips=chips, program=shlex.quote(program))

        return replace(
            order,
            argv=tuple(shlex.split(filled("{hostfile}", host.outfit.all_reduce_test or ""))),
            command=filled("hostfile", "all_reduce_test"),
            needs_mpi=True,
            token=token,
            hostfile="".join(mpi["line"].format(address=address, chips=chips) + "\n" for address in (own, other)),
        )

    def _addresses(self, pair: Iterable[Host]) -> list[str]:
        """An address that several hosts share, as behind forwarded ports, is of no use between them."""
        uses = Counter(host.device.address for host in self._hosts.values())
        unique = {address: address for address, count in uses.items() if count == 1}
        return [host.terms.peer_address or unique.get(host.device.address) or host.device.name for host in pair]

    def _enter(self, host: Host, peer: Host, variant: Variant, order: Order) -> Order:
        assert host.outfit
        devices = tuple(chip.logic for chip in host.outfit.chips)
        step = Step(order.step, variant.test, order.command, devices, (peer.device.name,))
        with self._ledger.trials(host) as record:
            record.plan = [*(each for each in record.plan if each.id != step.id), step]
            return replace(order, attempt=next_attempt(record, step.id))

    def _release(self, pairing: Pairing, pair: list[Host]) -> None:
        if not any(host.active and job.order.step != HOLD for host in pair for job in host.jobs):
            self._end_holds(pairing, pair)

    def _end_holds(self, pairing: Pairing, pair: list[Host]) -> None:
        pairing.stage = "parting"
        for host in pair:
            if host.hold:
                host.hold, host.urgent = "released", True
        self._part(pairing, pair)

    def _part(self, pairing: Pairing, pair: list[Host]) -> None:
        if any(host.active and host.jobs for host in pair):
            return
        for host in pair:
            if host.hold_halt and host.hold_halt[0] not in _PASSING:
                host.barred = host.hold_halt
        if len(pair) == 2 and self._ran(pairing, *pair):
            for host in pair:
                self._covered(host, variants()[pairing.variant])
        elif pairing.tries < _MOST_TRIES:
            pairing.stage = "queued"
            return
        self._course.pairings.remove(pairing)

    def _ran(self, pairing: Pairing, launcher: Host, peer: Host) -> bool:
        key = (f"{pairing.variant}:{peer.device.name}", pairing.attempt)
        with self._ledger.trials(launcher) as record:
            trial = next((each for each in record.trials if (each.step, each.attempt) == key), None)
            if trial and not trial.halt and peer.hold_halt:
                # The peer ended its ranks, so the output says nothing about the link.
                trial.halt, trial.detail = Halt(peer.hold_halt[0]), f"{peer.device.name}: {peer.hold_halt[1]}"
        return trial is not None

    def _covered(self, host: Host, variant: Variant) -> None:
        if variant.name in host.wants:
            host.wants.remove(variant.name)
        unpaired = unpaired_step(variant).id
        with self._ledger.trials(host) as record:
            record.plan = [step for step in record.plan if step.id != unpaired]
            record.trials = [trial for trial in record.trials if trial.step != unpaired]


def _kind(host: Host, name: str) -> tuple[object, ...]:
    assert host.outfit
    return host.outfit.product, len(host.outfit.chips), host.outfit.mpi if name == ALL_REDUCE else host.outfit.super_pod
