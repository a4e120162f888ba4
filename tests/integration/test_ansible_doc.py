"""Every plugin and role has a page, which ansible-doc renders without a complaint."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT


def names(pattern):
    return sorted({path.stem for path in ROOT.glob(pattern)})


PAGES = {
    "module": names("plugins/action/[a-z]*.py") + names("plugins/modules/[a-z]*.py"),
    "filter": names("plugins/filter/*.yml"),
    "callback": names("plugins/callback/[a-z]*.py"),
    "inventory": names("plugins/inventory/[a-z]*.py"),
    "role": names("roles/*"),
}


def test_no_kind_of_plugin_and_no_filter_is_left_out():
    from ansible_collections.npuops.ascend.plugins.filter.outputs import FilterModule

    without_pages = {"action", "modules", "doc_fragments", "module_utils", "plugin_utils", "__pycache__"}
    assert set(names("plugins/*")) - without_pages <= set(PAGES)
    assert sorted(FilterModule().filters()) == PAGES["filter"]


@pytest.mark.parametrize("kind", PAGES)
def test_every_page_renders(kind, tmp_path):
    wanted = sorted({f"npuops.ascend.{name}" for name in PAGES[kind]})
    (tmp_path / "ansible.cfg").touch()
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ANSIBLE_")}
    environment |= {"ANSIBLE_COLLECTIONS_PATH": str(ROOT / "playbooks/collections"), "ANSIBLE_HOME": str(tmp_path)}
    result = subprocess.run(
        [Path(sys.executable).with_name("ansible-doc"), "--type", kind, *wanted],
        cwd=tmp_path,
        env={**environment, "LC_ALL": "C.UTF-8", "ANSIBLE_NOCOLOR": "1"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 0 and not re.search("npuops[./]ascend", result.stderr), result.stderr
    pages = re.sub(r"[*]|\x1b\[\d+m", "", f"\n{result.stdout}").lower().split("\n> ")[1:]
    assert len(pages) == len(wanted) > 0
    for name in wanted:
        (page,) = [page for page in pages if name in page.partition("\n")[0].split()]
        assert kind != "role" or "entry point: main" in page, page
        assert kind in ("role", "callback") or "\nexamples:" in page, page
