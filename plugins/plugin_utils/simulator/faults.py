"""The kinds of fault. Each function changes a cause and says who is to blame; the model derives the side effects."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, NamedTuple

from .devices import Alarm, Chip, Event, Host, Switch
from .optics import End


class Place(NamedTuple):
    device: str
    component: str | None


@dataclass(frozen=True)
class Blame:
    """One entry of the answer key, less its kind."""

    place: Place
    peer: Place | None = None
    suspect: str = "device"
    either_end: bool = False
    serial: str | None = None
    drain: str | None = None
    # Other names for the same part: the second chip on a shared module.
    also: tuple[Place, ...] = ()
    # Further places that show only its side effects.
    affected: tuple[Place, ...] = ()


class NpuLink(NamedTuple):
    host: Host
    chip: Chip
    npu: End
    port: End


class Site(NamedTuple):
    """Where a fault can go, and the parts that no other fault may then touch."""

    target: Any
    devices: tuple[str, ...]
    parts: tuple[object, ...]


class Onset(NamedTuple):
    random: Random
    time: int


def _place(end: End) -> Place:
    return Place(end.device, end.component)


def _on_link(onset: Onset, end: End, host: Host | None, suspect: str = "device", either_end: bool = False) -> Blame:
    assert end.link is not None and end.far is not None
    end.link.faulty_since = onset.time
    serial = end.module.serial if suspect == "device" and end.module.present else None
    return Blame(_place(end), _place(end.far), suspect, either_end, serial, host.name if host else None)


def _on_module(onset: Onset, site: NpuLink) -> Blame:
    """A fault of the whole module takes down every chip that uses it."""
    blame = _on_link(onset, site.npu, site.host)
    ends = [chip.end for chip in site.host.chips if chip.end and chip.end.module is site.npu.module]
    others = [_on_link(onset, end, site.host) for end in ends if end is not site.npu]
    also, affected = tuple(other.place for other in others), tuple(other.peer for other in others if other.peer)
    return replace(blame, also=also, affected=affected)


def _weaken(onset: Onset, end: End, host: Host | None) -> Blame:
    level = onset.random.uniform(-11.4, -10.8)
    end.launch_dbm = [level + onset.random.uniform(-0.2, 0.2) for _ in end.launch_dbm]
    return _on_link(onset, end, host)


def _soil(onset: Onset, end: End, host: Host | None, lanes: Sequence[int] = range(4)) -> Blame:
    for lane in lanes:
        end.loss_db[lane] = onset.random.uniform(12.9, 13.6)
    return _on_link(onset, end, host, "path")


def _either(onset: Onset, site: NpuLink) -> End:
    return onset.random.choice((site.npu, site.port))


def weak_tx_npu(onset: Onset, site: NpuLink) -> Blame:
    return _weaken(onset, site.npu, site.host)


def weak_tx_switch(onset: Onset, site: NpuLink) -> Blame:
    return _weaken(onset, site.port, site.host)


def dirty_fibre(onset: Onset, site: NpuLink) -> Blame:
    return _soil(onset, _either(onset, site), site.host)


def dirty_lane(onset: Onset, site: NpuLink) -> Blame:
    return _soil(onset, _either(onset, site), site.host, [onset.random.randrange(4)])


def high_path_loss(onset: Onset, site: NpuLink) -> Blame:
    """A tight bend: both ways lose too much, yet every reading stays within the module's limits."""
    for end in (site.npu, site.port):
        end.loss_db = [onset.random.uniform(6.2, 6.8) for _ in end.loss_db]
    return _on_link(onset, site.npu, site.host, "path", either_end=True)


def broken_fibre(onset: Onset, site: NpuLink) -> Blame:
    for end in (site.npu, site.port):
        end.loss_db = [99.0 for _ in end.loss_db]
    return _on_link(onset, site.npu, site.host, "path", either_end=True)


def module_absent(onset: Onset, site: NpuLink) -> Blame:
    site.npu.module.present = False
    return _on_module(onset, site)


def low_power_mode(onset: Onset, site: NpuLink) -> Blame:
    site.npu.module.high_power = False
    return _on_module(onset, site)


def laser_off(onset: Onset, site: NpuLink) -> Blame:
    site.npu.laser_on = False
    return _on_link(onset, site.npu, site.host)


def bias_high(onset: Onset, site: NpuLink) -> Blame:
    """An ageing laser needs more current for the same light."""
    end = _either(onset, site)
    end.drive_ma[onset.random.randrange(4)] = end.module.type.bias.high_alarm * onset.random.uniform(1.1, 1.2)
    return _on_link(onset, end, site.host)


def low_media_snr(onset: Onset, site: NpuLink) -> Blame:
    end = _either(onset, site)
    end.distortion_db = onset.random.uniform(6.2, 6.8)
    return _on_link(onset, end, site.host)


def low_host_snr(onset: Onset, site: NpuLink) -> Blame:
    """The module sends on, in clean light, the errors that it gets from its own board."""
    site.npu.host_snr = [onset.random.uniform(15.5, 17.2) for _ in site.npu.host_snr]
    site.port.electrical_errors = onset.random.randrange(20, 90)
    site.host.reports_host_snr = True
    return _on_link(onset, site.npu, site.host)


def rising_crc(onset: Onset, site: NpuLink) -> Blame:
    # No counters are simulated on Ascend 950, so there the errors would go unseen at the NPU.
    end = site.port if site.host.generation.name == "950" else _either(onset, site)
    end.electrical_errors = onset.random.randrange(40, 200)
    return _on_link(onset, end, site.host, "undetermined")


def uplink_weak_tx(onset: Onset, end: End) -> Blame:
    return _weaken(onset, end, None)


def uplink_dirty_fibre(onset: Onset, end: End) -> Blame:
    return _soil(onset, end, None)


def _on_chip(onset: Onset, host: Host, chip: Chip, code: int, what: str) -> Blame:
    # The BMC counts boards and dies from 1.
    board = chip.phy // host.generation.chips_per_card + 1
    name = f"NPU Board{board} NPU{board}-{chip.die + 1}" if host.generation.chips_per_card > 1 else f"NPU{board}"
    host.bmc.alert(Event(onset.time, "Critical", code, f"{name} {what}."))
    return Blame(Place(host.name, chip.component), drain=host.name)


def npu_missing(onset: Onset, site: NpuLink) -> Blame:
    site.chip.present = site.npu.powered = False
    peer = _on_link(onset, site.npu, site.host).peer
    return replace(_on_chip(onset, site.host, site.chip, 0x56000005, "connection has been lost"), peer=peer)


def npu_unhealthy(onset: Onset, site: tuple[Host, Chip]) -> Blame:
    host, chip = site
    chip.health = "Critical"
    chip.error = ("80C98000", "node type=AIC, sensor type=RAS State, event state=module error")
    return _on_chip(onset, host, chip, 0x56000003, "health status is critical")


def hbm_ecc(onset: Onset, site: tuple[Host, Chip]) -> Blame:
    host, chip = site
    chip.health, chip.uncorrected_errors = "Alarm", onset.random.randrange(1, 6)
    chip.error = ("80E01801", "node type=HBM, sensor type=RAS State, event state=multiple bit ECC error")
    return _on_chip(onset, host, chip, 0x80E01801, "has a multi-bit ECC error")


def bmc_fan(onset: Onset, host: Host) -> Blame:
    host.bmc.slow_fan = onset.random.randrange(3, 9)
    host.bmc.alert(Event(onset.time, "Major", 0x04000007, f"Fan {host.bmc.slow_fan} has a large speed difference."))
    return Blame(Place(host.bmc.name, None), drain=host.name)


def switch_power(onset: Onset, switch: Switch) -> Blame:
    switch.failed_supply = onset.random.choice((1, 2))
    text = (
        f"The power totally failed. (EntPhysicalIndex={16_847_871 + switch.failed_supply}, "
        f"EntPhysicalName=POWER 1/{switch.failed_supply}, EntityTrapFaultID=136966, "
        "Reason=The power module was not supplying power.)"
    )
    switch.alarms.append(Alarm(onset.time, 0x08130021, "DEVM/1", "hwPowerInvalid", "Critical", text))
    return Blame(Place(switch.name, None))


class Kind(NamedTuple):
    # A key of `planting.find_sites`.
    site: str
    plant: Callable[[Onset, Any], Blame]


_BY_SITE: dict[str, tuple[Callable[[Onset, Any], Blame], ...]] = {
    "npu_link": (
        weak_tx_npu,
        weak_tx_switch,
        dirty_fibre,
        dirty_lane,
        high_path_loss,
        broken_fibre,
        module_absent,
        laser_off,
        low_power_mode,
        bias_high,
        low_media_snr,
        low_host_snr,
        rising_crc,
        npu_missing,
    ),
    "uplink": (uplink_weak_tx, uplink_dirty_fibre),
    "chip": (npu_unhealthy,),
    "hbm_chip": (hbm_ecc,),
    "bmc": (bmc_fan,),
    "switch": (switch_power,),
}
KINDS = {plant.__name__: Kind(site, plant) for site, plants in _BY_SITE.items() for plant in plants}
DEMO = ("weak_tx_npu", "weak_tx_switch", "dirty_lane", "broken_fibre", "uplink_weak_tx", "hbm_ecc", "bmc_fan")
