import pytest

from support.history import Site


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "out")
