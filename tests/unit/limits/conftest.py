import pytest

from ansible_collections.npuops.ascend.plugins.plugin_utils.cli.main import main
from support import dumps


@pytest.fixture(scope="session", autouse=True)
def warm(tmp_path_factory):
    """Modules and tables are loaded here once, and not again in each child."""
    folder = dumps.write(tmp_path_factory.mktemp("warm"), {"console.log": "RuntimeError: 507011\n"})
    main(["diagnose", str(folder / "console.log"), "--output", str(folder / "out")])
