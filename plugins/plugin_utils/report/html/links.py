"""Links for the scripts to draw: which one an incident is on, what to mark on it, and all of them packed small."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from .words import Record, figure

_TEXTS = ("device", "component", "kind", "state", "xpu_type", "die", "fec", "description", "serial", "vendor", "model")
_NUMBERS = ("limits", "in_use", "optical", "present", "speed_mbps", "xpu", "chip", "macro", "switch_chip", "chip_port")
_COUNTS = ("lanes", "lanes_running", "lanes_total", "crc_errors", "down_count")
_READINGS = (
    *("tx_dbm", "rx_dbm", "bias_ma", "media_snr_db", "host_snr_db"),
    *("temperature_c", "voltage_v", "ber", "hilink_snr"),
)
_ON_LINKS = ("optic", "link", "port", "trend", "cabling")
"""Families of rules that are about a port, whether or not its far end is known."""
_BOARD_PARTS = ("npu", "cpu", "adapter", "board", "server")

_Place = tuple[str, Any]


class Links:
    def __init__(self, report: Record, view: Record | None) -> None:
        self._limits: list[Record] = view["limits"] if view else []
        self._bounds = [
            {name: [bound for bound in bounds.values() if bound is not None] for name, bounds in limits.items()}
            for limits in self._limits
        ]
        named = {_place(finding) for finding in report["findings"]}
        # A super pod has 132 fixed links to each host. Those that no finding names would only swell the file.
        self._links = [
            link
            for link in (view or report)["links"]
            if link["layer"] != "xpu_l1" or any(_place(end) in named for end in _ends(link))
        ]
        self._at: dict[_Place, list[int]] = defaultdict(list)
        for index, link in enumerate(self._links):
            for end in _ends(link):
                self._at[_place(end)].append(index)
        self._texts: dict[str | None, int] = {None: 0}

    def behind(self, root: Record) -> Record | None:
        """The link's index, the end that the finding names, and the suspect: module, board, end, path or any."""
        here, peer = _place(root), root["peer"] and _place(root["peer"])
        if peer:
            found = [index for index in self._at.get(here, ()) if index in self._at.get(peer, ())]
        elif root["rule"].partition(".")[0] in _ON_LINKS:
            found = [index for index in self._at.get(here, ()) if self._links[index]["layer"] != "xpu_l1"]
        else:
            return None
        if len(found) != 1:
            return None
        end = int(_place(self._links[found[0]]["a"]) != here)
        return {"index": found[0], "end": end, "suspect": _suspect(root)}

    def packed(self) -> Record:
        """A link is [layer, joined_by, a, b], and a port its values in the order of `fields`. Texts are kept once."""
        rows = [
            [self._text(link["layer"]), self._text(link["joined_by"]), *map(self._port, _ends(link))]
            for link in self._links
        ]
        return {
            "fields": [*_TEXTS, *_NUMBERS, *_COUNTS, *_READINGS],
            "textFields": len(_TEXTS),
            "texts": list(self._texts),
            "limits": self._limits,
            "rows": rows,
        }

    def _text(self, text: str | None) -> int:
        return self._texts.setdefault(text, len(self._texts))

    def _port(self, port: Record) -> list[Any]:
        module = port.get("module") or {"serial": port.get("module_serial")}
        known = {**module, **port}
        bounds = self._bounds[port["limits"]] if "limits" in port else {}
        row = [
            *(self._text(known.get(name)) for name in _TEXTS),
            *(int(value) if isinstance(value := known.get(name), bool) else value for name in _NUMBERS),
            *(known.get(name) for name in _COUNTS),
            *(_reading(known.get(name), bounds.get(name, [])) for name in _READINGS),
        ]
        while row[-1] is None:
            row.pop()
        return row


def _reading(value: Any, bounds: list[float]) -> Any:
    """Rounding never moves a reading across a limit, or onto one."""
    if isinstance(value, list):
        return [_reading(lane, bounds) for lane in value]
    if value is None or not abs(value) < 1e300:
        return None
    short = round(value, 2)
    if (value and not short and abs(value) < 1e-3) or any(abs(value - bound) < 0.01 for bound in bounds):
        return figure(value, 8)
    return short


def _suspect(root: Record) -> str | None:
    if root["severity"] == "info":
        return None
    if root["suspect"] != "device":
        return "path" if root["suspect"] == "path" else "any"
    kind = root["part"] and root["part"]["kind"]
    return "module" if kind == "optical_module" else "board" if kind in _BOARD_PARTS else "end"


def _ends(link: Record) -> list[Record]:
    return [end for end in (link["a"], link["b"]) if end]


def _place(entry: Record) -> _Place:
    return entry["device"], entry["component"]
