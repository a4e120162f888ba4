"""Like the probe, the tests in this folder run on Python 3.7, and need only pytest."""

import pytest

from ansible_collections.npuops.ascend.plugins.module_utils.probe.hardware import discover

GENERATIONS = {
    "950": {"name": "950"},
    "310": {"name": "310|minid", "pci_id": "d500"},
    "A3": {"name": "910c", "pci_id": "d803", "shared_names": ["910"], "phy_column": True, "chips_per_card": 2},
    "A2": {"name": r"910b\d", "pci_id": "d802"},
    "910": {"name": "910(a|pro)", "pci_id": "d801", "shared_names": ["910", "910b"]},
}
FOUR = "\tNPU ID    Chip ID    Chip Logic ID    Chip Name\n"
FIVE = "\tNPU ID    Chip ID    Chip Logic ID    Chip Phy-ID    Chip Name\n"
SLOTS = "NPU ID    Slot ID    Chip ID    Chip Phy-ID    Chip Name\n"
FAILURE = "dcmi module initialize failed. ret is -8005\n"


def found(chip_map=FAILURE, overview=FAILURE, pci=""):
    generation, cards = discover(chip_map, overview, pci, GENERATIONS)
    return generation, [[(chip.get("npu"), chip.get("chip"), chip["phy"]) for chip in card] for card in cards]


@pytest.mark.parametrize(
    ("chip_map", "expected"),
    [
        (FOUR + "0 0 0 Ascend 910B2\n0 1 - Mcu\n2 0 1 Ascend 910B2\r\n", ("A2", [[(0, 0, 0)], [(2, 0, 2)]])),
        (FIVE + "1 0 0 2 Ascend910\n1 1 1 3 Ascend910\n1 2 - - Mcu\n", ("A3", [[(1, 0, 2), (1, 1, 3)]])),
        (SLOTS + "3 7 0 5 Ascend950PR\n", ("950", [[(3, 0, 5)]])),
        ("a warning\n" + FOUR + "0 0 0 Ascend 910B\n", ("910", [[(0, 0, 0)]])),
        (FOUR + "0 0 0 Newcomer\n", (None, [[(0, 0, 0)]])),
        (FOUR, (None, [])),
    ],
)
def test_map(chip_map, expected):
    assert found(chip_map) == expected


def test_pci_id_settles_a_name_that_generations_share():
    assert found(FOUR + "4 1 0 Ascend910\n", pci="9c:00.0 1200: 19e5:d803 (rev 20)") == ("A3", [[(4, 1, 9)]])


def test_overview_stands_in_for_the_map_and_its_processes_are_not_chips():
    overview = (
        "| NPU Name | Health | Power |\n| Chip Phy-ID | Bus-Id | AICore |\n+===+\n"
        "| 3  Ascend910 | OK | 1 |\n| 0  6 | NA | 0 |\n+---+\n| 3  Ascend910 | Alarm | - |\n| 1  7 | NA | 0 |\n"
        "| NPU Chip | Process id | Process name |\n| 5  0 | OK | x |\n| 5  1 | 12 | x |\n"
    )
    assert found(overview=overview) == ("A3", [[(3, 0, 6), (3, 1, 7)]])


def test_without_npu_smi_the_bus_gives_physical_ids():
    pci = "00:00.0 0604: 19e5:a120\n" + "c1:00.0 1200: 19e5:d802 (rev 20)\n" * 2
    assert found(pci=pci) == ("A2", [[(None, None, 0)], [(None, None, 1)]])
