"""The traces that the state of the links leaves over time: flaps and switch alarms."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random

from .devices import Alarm, Port, Switch
from .optics import Link

FLAPPING_SNR_DB = 18.0
_PORT_STATE = (
    "The interface status changes. (ifName={0}, AdminStatus={1}, OperStatus={2}, Reason={3}, mainIfname={0})".format
)


def record_history(random: Random, switches: list[Switch]) -> None:
    """Call once, after the faults are planted."""
    for link in dict.fromkeys(port.end.link for switch in switches for port in switch.ports):
        if link is not None and link.faulty_since:
            _record_changes(random, link)
    for switch in switches:
        for index, port in enumerate(switch.ports):
            switch.alarms += [*_link_alarms(switch, port), *_signal_alarms(port, 16_850_000 + index)]
        switch.alarms.sort(key=lambda alarm: alarm.start)


def _record_changes(random: Random, link: Link) -> None:
    if not link.up:
        link.changes.append((link.faulty_since, False))
    elif min(min(end.media_snr) for end in link.ends) < FLAPPING_SNR_DB:
        for time in sorted(random.sample(range(link.faulty_since + 30, -60, 30), random.randrange(2, 5))):
            link.changes += [(time, False), (time + random.randrange(2, 9), True)]


def _link_alarms(switch: Switch, port: Port) -> Iterator[Alarm]:
    def link_down(start: int, admin: str, reason: str, cleared: int | None = None) -> Alarm:
        text = _PORT_STATE(port.name, admin, "DOWN", reason)
        cleared_text = _PORT_STATE(port.name, "UP", "UP", "Interface physical link is up")
        return Alarm(start, 0x08520003, "IFNET/2", "linkDown", "Critical", text, cleared, cleared_text)

    if port.shut_down:
        yield link_down(switch.booted + 3600, "DOWN", "The interface is shut down")
    changes = port.end.link.changes if port.end.link else []
    for index, (time, up) in enumerate(changes):
        if not up:
            cleared = changes[index + 1][0] if index + 1 < len(changes) else None
            yield link_down(time, "UP", "Interface physical link is down", cleared)


def _signal_alarms(port: Port, entity: int) -> Iterator[Alarm]:
    end = port.end
    if end.link is None or not end.link.faulty_since:
        return
    since, limits = end.link.faulty_since, end.module.type
    conditions = (
        (136193, "Output optical power is too low", min(end.tx_dbm) < limits.tx.low_alarm),
        (136194, "Input optical power is too low", min(end.rx_dbm) < limits.rx.low_alarm),
        (136197, "Bias current is too high", max(end.bias_ma) > limits.bias.high_alarm),
    )
    for fault, reason, holds in conditions:
        if holds:
            text = (
                f"Optical Module is invalid. (EntPhysicalIndex={entity}, EntPhysicalName={port.name}, "
                f"EntityTrapFaultID={fault}, Reason={reason}.)"
            )
            yield Alarm(since, 0x08130059, "DEVM/2", "hwOpticalInvalid", "Major", text)
    if end.errors_per_second:
        text = (
            f"The CRC error is rising. (hwIfMonitorCrcErrorStatistics={end.errors_per_second * 10}, "
            f"hwIfMonitorCrcErrorThreshold=3, hwIfMonitorCrcErrorInterval=10, InterfaceName={port.name})"
        )
        yield Alarm(since + 10, 0x081300BC, "IFPDT/4", "hwIfMonitorCrcErrorRising", "Warning", text)
