"""Finds the Ascend software on a host, and the environment that its tools need. It only reads."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path
from typing import Mapping, NamedTuple

DEFAULT_ROOT = "/usr/local/Ascend"
# Where each kind of CANN keeps its current version, the newest layout first, and the file that names the version.
_CANN_LAYOUTS = (
    ("cann", "ascend_toolkit_install.info"),
    ("ascend-toolkit/latest", "ascend_toolkit_install.info"),
    ("nnae/latest", "ascend_nnae_install.info"),
    ("nnrt/latest", "ascend_nnrt_install.info"),
)
_KERNELS = "opp/built-in/op_impl/ai_core/tbe/kernel"
# The installers record a path of the user's choosing, and use it from then on.
_DRIVER_RECORD = ("/etc/ascend_install.info", "Driver_Install_Path_Param")
_TOOLBOX_RECORD = ("/etc/Ascend/ascend_toolbox_install.info", r"\w*Install_Path\w*")
_SOURCE = 'python=$1 dump=$2; shift 2; for script; do . "$script" >&2; done; exec "$python" -I -c "$dump"'
_DUMP = "import json, os; print(json.dumps(dict(os.environ)))"
_SOURCE_TIMEOUT = 30


class Part(NamedTuple):
    path: str
    version: str | None
    """None where no file names it."""
    version_file: str | None


class Software(NamedTuple):
    root: str
    driver: Part | None
    firmware: Part | None
    toolkit: Part | None
    ops: Part | None
    toolbox: Part | None
    env_scripts: list[str]
    """CANN's set_env.sh, then the ToolBox's, as far as they exist."""
    cann_path: str | None
    """The current CANN version's folder, which holds tools/hccl_test."""
    environ: dict[str, str]


def find_software(root: str, environ: Mapping[str, str]) -> Software:
    base = Path(os.path.expanduser(root or DEFAULT_ROOT))
    driver_base, toolbox_base = (_recorded(base, *record) for record in (_DRIVER_RECORD, _TOOLBOX_RECORD))
    toolkit = _toolkit(base)
    toolbox = _toolbox(toolbox_base) or _toolbox(base)
    scripts = [_env_script(Path(part.path)) for part in (toolkit, toolbox) if part]
    return Software(
        root=str(base),
        driver=_versioned(base / "driver") or _versioned(driver_base / "driver"),
        firmware=_versioned(base / "firmware") or _versioned(driver_base / "firmware"),
        toolkit=toolkit,
        ops=_ops(Path(toolkit.path)) if toolkit else None,
        toolbox=toolbox,
        env_scripts=[script for script in scripts if script],
        cann_path=toolkit.path if toolkit else None,
        environ=dict(environ),
    )


def environment(software: Software) -> dict[str, str]:
    """What a shell holds after sourcing `env_scripts`. If that fails, the tools will say what they lack."""
    environ = dict(software.environ)
    if software.driver:
        libraries = [os.path.join(software.driver.path, "lib64", name) for name in ("common", "driver")]
        environ["LD_LIBRARY_PATH"] = os.pathsep.join(filter(None, [environ.get("LD_LIBRARY_PATH"), *libraries]))
    if not software.env_scripts:
        return environ
    try:
        done = subprocess.run(
            ["bash", "-c", _SOURCE, "bash", sys.executable, _DUMP, *software.env_scripts],
            env=environ,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_SOURCE_TIMEOUT,
        )
        return dict(json.loads(done.stdout))
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return environ


def _value(path: Path, key: str) -> str | None:
    """The key is matched whole: `Innerversion` and `ascendhal_version` are other things."""
    try:
        text = path.read_text("utf-8-sig", "replace")
    except OSError:
        return None
    found = re.search(rf"(?im)^[ \t]*{key}[ \t]*=[ \t]*\"?([^\r\n\"]*)", text)
    return (found.group(1).strip() or None) if found else None


def _part(folder: Path, files: list[Path], key: str = "version") -> Part:
    for path in files:
        version = _value(path, key)
        if version:
            return Part(str(folder), version, str(path))
    return Part(str(folder), None, None)


def _recorded(base: Path, record: str, key: str) -> Path:
    return Path(_value(Path(record), key) or base) if str(base) == DEFAULT_ROOT else base


def _versioned(folder: Path) -> Part | None:
    return _part(folder, [folder / "version.info"]) if _holds_something(folder) else None


def _toolkit(base: Path) -> Part | None:
    parts = []
    for layout, name in _CANN_LAYOUTS:
        folder = base / layout
        if _holds_something(folder):
            own = folder / f"{platform.machine()}-linux" / name
            parts.append(_part(folder, [own, *sorted(folder.glob(f"*-linux/{name}")), folder / name]))
    # What an uninstall has left behind must not hide a whole installation.
    return next((part for part in parts if part.version), parts[0] if parts else None)


def _ops(cann: Path) -> Part | None:
    part = _part(cann / _KERNELS, sorted(cann.glob("*-linux/ascend_ops_install.info")))
    if not part.version:
        # Before 8.5.0. The `Version` of this file is an inner one, such as 8.3.T5.0.B028 for 8.3.RC1.alpha001.
        part = _part(cann / _KERNELS, [cann / "opp_kernel" / "version.info"], "version_dir")
    return part if part.version or _holds_something(cann / _KERNELS) else None


def _toolbox(base: Path) -> Part | None:
    folder = base / "toolbox" / "latest"
    return _part(folder, [folder / "ascend_toolbox_install.info"]) if _holds_something(folder) else None


def _env_script(folder: Path) -> str | None:
    script = (folder.parent if folder.name == "latest" else folder) / "set_env.sh"
    return str(script) if os.path.isfile(script) else None


def _holds_something(folder: Path) -> bool:
    try:
        return bool(os.listdir(folder))
    except PermissionError:
        return True
    except OSError:
        return False
