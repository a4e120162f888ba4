"""From visits to the cluster model."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..evidence.records import Device, VisitRef
from ..parsers import shapes
from .coverage import assess
from .hosts import build_host
from .model import Bmc, Cluster, Host
from .readings import Readings
from .series import device_time
from .switches import build_switch
from .wiring import join_ends


def build_cluster(
    visits: Sequence[VisitRef], fresh_after: float, excused: frozenset[str], inventory: Sequence[Device] = ()
) -> Cluster:
    """Evidence collected before `fresh_after` is stale. Today's inventory outranks the one that a bundle recorded."""
    by_device: dict[str, list[VisitRef]] = defaultdict(list)
    for visit in visits:
        by_device[visit.device.name].append(visit)
    readings = {name: Readings(by_device[name], fresh_after) for name in sorted(by_device)}
    for device in inventory:
        if device.name in readings and readings[device.name].device.kind == device.kind:
            readings[device.name].device = device
    hosts = {name: build_host(one) for name, one in readings.items() if one.device.kind == "host"}
    switches = {name: build_switch(one) for name, one in readings.items() if one.device.kind == "switch"}
    bmcs = {name: _build_bmc(one) for name, one in readings.items() if one.device.kind == "bmc"}
    _pair(hosts, bmcs)
    return Cluster(
        devices={name: one.device for name, one in readings.items()},
        hosts=hosts,
        bmcs=bmcs,
        switches=switches,
        links=join_ends(hosts, switches, readings),
        coverage=[assess(one, fresh_after, excused) for one in readings.values()],
        fresh_after=fresh_after,
    )


def _build_bmc(readings: Readings) -> Bmc:
    serial, clock = readings.first(shapes.Serial, "ibmc.serial"), readings.first(shapes.Clock, "ibmc.time")
    bmc = Bmc(readings.device, serial.value.serial if serial else None)
    bmc.now = device_time(clock.value.time) if clock else None
    for _, events in readings.all(shapes.BmcEvents, "ibmc.health_events"):
        bmc.active += [events.about(event, event.line) for event in events.value.events]
    health = readings.first(shapes.BmcHealth, "ibmc.health")
    if health and not health.value.healthy and not bmc.active:
        bmc.active = [health.about(event, event.line) for event in health.value.events]
        bmc.unhealthy = None if bmc.active else health.about(health.value.summary)
    for _, log in readings.all(shapes.BmcEvents, "ibmc.sel"):
        bmc.log += [log.about(event, event.line) for event in log.value.events]
    bmc.active_known = not readings.kinds.isdisjoint(("ibmc.health_events", "ibmc.health"))
    for _, sensors in readings.all(shapes.Sensors, "ibmc.sensors"):
        bmc.sensors += [sensors.about(sensor, sensor.line) for sensor in sensors.value.sensors]
    return bmc


def _pair(hosts: dict[str, Host], bmcs: dict[str, Bmc]) -> None:
    """By the inventory, else by the serial that both report. Boards that share a serial pair with nothing."""
    by_serial: dict[str, list[Host]] = defaultdict(list)
    for host in hosts.values():
        if host.serial:
            by_serial[host.serial.upper()].append(host)
    for bmc in bmcs.values():
        same = by_serial.get((bmc.serial or "").upper(), [])
        bmc.host = same[0] if len(same) == 1 else None
    for host in hosts.values():
        if host.device.bmc in bmcs:
            bmcs[host.device.bmc].host = host
