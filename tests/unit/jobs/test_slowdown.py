import json

import pytest

from ansible_collections.npuops.ascend.plugins.plugin_utils.evidence.logs import LogFile
from ansible_collections.npuops.ascend.plugins.plugin_utils.jobs.slowdown import slowdown_events


def events(kind, path, lines):
    log = LogFile("n1", path, kind, list(enumerate(lines, 1)))
    return [(event.rule, event.device) for event in slowdown_events([log])]


@pytest.mark.parametrize(
    ("samples", "rule"),
    [
        (["1700,60,90"] * 4, "job.npu_down_clocked"),
        (["1700,60,90"] * 3 + ["1700,105,90"], "job.npu_overheated"),
        (["1700,60,90"] * 3 + ["1800,60,90"] + ["1700,60,90"] * 3, None),
        (["800,40,0"] * 9, None),
    ],
)
def test_four_busy_samples_under_the_rated_clock(samples, rule):
    lines = ["freq,temp,aicore_rate,rated_freq", *(f"{sample},1800" for sample in samples)]
    assert events("npu_metrics", "npu_smi_3_details.csv", lines) == ([(rule, 3)] if rule else [])


@pytest.mark.parametrize(("pauses", "congested"), [(101, True), (100, False)])
@pytest.mark.parametrize("counter", ["mac_rx_pfc_pkt_num", "core_mib_txpfcpkts"])
def test_congestion_is_a_share_of_the_packets_and_survives_a_reset(counter, pauses, congested):
    lines = [f"timestamp,{counter},roce_tx_all_pkt_num", "1,9E+9,9E+9", "2,0,0", f"3,{pauses},1.0E+4"]
    assert events("port_metrics", "npu_5_details.csv", lines) == [("job.congestion", 5)] * congested


@pytest.mark.parametrize(
    ("loads", "starved"),
    [
        ([90] * 20 + [30] * 10 + [90] * 20, True),
        ([90] * 20 + [60] * 10 + [90] * 20, False),
        ([5] * 10 + [90] * 30 + [0] * 10, False),
    ],
)
def test_a_dip_in_cpu_counts_only_in_the_middle_of_a_job(loads, starved):
    metrics = {"node_cpu_77": [[15 * at, str(load)] for at, load in enumerate(loads)]}
    assert (
        events("host_metrics", "host_metrics_64.json", [json.dumps(metrics)])
        == [("job.cpu_contention", None)] * starved
    )


def test_damaged_metrics_are_unread_not_fine():
    log = LogFile("n1", "host_metrics_64.json", "host_metrics", [(1, '{"node_cpu_1": [[1,')])
    assert (list(slowdown_events([log])), log.unread) == ([], "unreadable")
