from functools import partial

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def diagnose(capsys, tmp_path):
    """Runs `npuops diagnose` with its output in tmp_path/out."""
    from support.command import run_diagnose

    return partial(run_diagnose, capsys, tmp_path / "out")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time of packing, and parallel workers must agree on every test's name."""
    return argname if isinstance(val, bytes) else None
