"""Small cases of the faults that fuzzing, and inflating input, brought to light."""

import pytest

from ansible_collections.npuops.ascend.plugins.plugin_utils import parsers
from support import dumps
from support.capped import in_child, npuops

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def test_a_run_of_spaces_takes_linear_time():
    status, text = in_child(lambda: parsers.parse("ascend-dmi --bw -t p2p", f"a{' ' * 4000}!\n{' ' * 4000}!\n" * 300))
    assert "not understood" in text, status


def test_a_long_word_takes_linear_time(tmp_path):
    dumps.write(tmp_path, {"saved.txt": "disa" * 200_000})
    assert npuops("diagnose", tmp_path / "saved.txt", "--output", tmp_path / "out").status == 3
