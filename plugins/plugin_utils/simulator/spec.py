"""What a caller asks of the simulator."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from ..errors import InputError, nearest_hint

GENERATIONS = ("a2", "a3", "950", "310p", "910")
ACCOUNTS = {"host": "root", "bmc": "Administrator", "switch": "admin", "jump": "jump"}
GROUPS = {"host": "npu_hosts", "bmc": "bmcs", "switch": "switches"}
MAX_HOSTS = 4096
MAX_SWITCHES = 1024


@dataclass(frozen=True)
class Quirks:
    """How one device differs from the plainest of its kind. An `_on` field holds a part of a command, in full words."""

    banner: bool = False
    password_question: bool = False
    gbk: bool = False
    wrapped_echo: bool = False
    timestamp: bool = False
    optical_module: bool = False

    keyboard_interactive: bool = False
    other_password: bool = False
    legacy_algorithms: bool = False
    hang_at_login: bool = False
    expired_password: bool = False
    risk_question: bool = False
    low_rights: bool = False
    no_more_unsupported: bool = False
    terminal_monitor: bool = False
    hang_on: str = ""
    drop_on: str = ""
    flood_on: str = ""
    endless_pages_on: str = ""
    delay: float = 0.0


@dataclass(frozen=True)
class Spec:
    """A cluster to simulate. The same spec, with `started_at` set, always gives the same readings and faults."""

    seed: int = 1
    hosts: int = 8
    switches: int = 4
    generations: Sequence[str] = ("a2",)
    # "none", "demo", a number of faults to draw, or their kinds.
    faults: str | int | Sequence[str] = "none"
    off: Sequence[str] = ()
    # By device or inventory group: the fields of `Quirks` to set.
    quirks: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    # By account (host, bmc, switch, jump); the others are random per start.
    passwords: Mapping[str, str] = field(default_factory=dict, repr=False)
    jump_host: bool = False
    lifetime: float = 3600.0
    # Unix time at which the cluster's clocks stand when no time has elapsed; the present if unset.
    started_at: float | None = None
    # The A3 hosts are spread over this many super pods. With none, no L1 or L2 switch is simulated.
    super_pods: int = 0
    # Some faults get a second one on their host or link, and faults of every kind vary in size.
    crowded: bool = False

    def __post_init__(self) -> None:
        _require_count("hosts", self.hosts, MAX_HOSTS)
        _require_count("switches", self.switches, MAX_SWITCHES)
        _require_count("super_pods", self.super_pods, MAX_HOSTS, least=0)
        for name in ("generations", "off"):
            if isinstance(getattr(self, name), str):
                raise InputError(f"simulator: {name} takes a list, such as ['{getattr(self, name)}']")
        # YAML reads 950 and 910 as numbers.
        object.__setattr__(self, "generations", tuple(str(name).lower() for name in self.generations))
        if not self.generations:
            raise InputError(f"simulator: name at least one generation of: {', '.join(GENERATIONS)}")
        if self.lifetime <= 0:
            raise InputError("simulator: lifetime must be a positive number of seconds")
        require_known("generation", self.generations, GENERATIONS)
        require_known("account", self.passwords, ACCOUNTS)
        for device, settings in self.quirks.items():
            _require_quirks(device, settings)


def require_known(what: str, names: Iterable[str], valid: Iterable[str]) -> None:
    """Refuse the first of `names` that is not valid."""
    known = set(valid)
    for name in names:
        if name not in known:
            raise InputError(f"simulator: unknown {what} '{name}'; {nearest_hint(name, known)}")


def _require_count(name: str, value: object, most: int, least: int = 1) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(f"simulator: {name} must be a whole number from {least} to {most}, not {value!r}")


def _require_quirks(device: str, settings: Mapping[str, Any]) -> None:
    if not isinstance(settings, Mapping):
        raise InputError(f"simulator: the quirks of {device} must be a mapping, such as {{'low_rights': True}}")
    types = {item.name: type(item.default) for item in fields(Quirks)}
    require_known("quirk", settings, types)
    for name, value in settings.items():
        if not isinstance(value, (int, float) if types[name] is float else types[name]):
            raise InputError(f"simulator: quirk {name} of {device} takes a {types[name].__name__}, not {value!r}")
