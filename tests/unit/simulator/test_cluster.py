import math
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ansible_collections.npuops.ascend.plugins.plugin_utils.common.errors import InputError
from ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.cluster import build_cluster
from ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.spec import GENERATIONS, Spec


def everything(cluster):
    return {(name, line): cluster.answer(name, line) for name in cluster.devices for line in cluster.commands(name)}


def test_the_default_cluster():
    cluster = build_cluster(Spec())
    assert (len(cluster.hosts), len(cluster.bmcs), cluster.faults) == (8, 8, [])
    assert [switch.name for switch in cluster.switches] == ["leaf-1", "leaf-2", "spine-1", "spine-2"]


def test_switches_are_added_as_hosts_need_them():
    cluster = build_cluster(Spec(hosts=140, generations=["a3"]))
    names = [switch.name.partition("-")[0] for switch in cluster.switches]
    assert (names.count("leaf"), names.count("spine")) == (35, 4)
    assert max(switch.cages for switch in cluster.switches) <= 66


def test_a_seed_fixes_every_answer():
    first, again, other = (
        everything(build_cluster(Spec(seed=seed, hosts=2, faults=4, started_at=1.8e9))) for seed in (5, 5, 6)
    )
    assert first == again != other


def test_every_listed_command_is_answered():
    cluster = build_cluster(Spec(hosts=5, generations=GENERATIONS))
    for (device, command), reply in everything(cluster).items():
        assert (reply.status, reply.stderr) == (0, ""), (device, command)
        assert reply.stdout.strip(), (device, command)
        assert not re.search("^Error|NOT SUPPORTED", reply.stdout, re.M), (device, command)


@given(st.integers())
def test_healthy_light_agrees_at_both_ends_as_printed(seed):
    cluster = build_cluster(Spec(seed=seed, hosts=1))
    for phy in range(8):
        port = re.search(r"Ifname: (\S+)", cluster.answer("node-01", f"hccn_tool -i {phy} -lldp -g").text)[1]
        assert f"Description: to node-01 npu{phy}\n" in cluster.answer("leaf-1", f"display interface {port}").text
        npu = cluster.answer("node-01", f"hccn_tool -i {phy} -optical -g").text
        leaf = cluster.answer("leaf-1", f"display optical-module interface {port}").text
        at_npu = {
            way: [10 * math.log10(float(mw)) for mw in re.findall(rf"{way} Power\d +: (\S+)", npu)]
            for way in ("Tx", "Rx")
        }
        at_leaf = {way: list(map(float, re.findall(rf"{way}Power Lane\S+ +(\S+)", leaf))) for way in ("Tx", "Rx")}
        losses = [tx - rx for tx, rx in zip(at_npu["Tx"] + at_leaf["Tx"], at_leaf["Rx"] + at_npu["Rx"])]
        assert len(losses) == 8
        assert all(0.29 <= loss <= 1.51 for loss in losses)


def test_under_load_pauses_rise_and_old_errors_do_not():
    cluster = build_cluster(Spec())

    def counters(name, elapsed):
        texts = [cluster.answer(host.name, "hccn_tool -i 3 -stat -g", elapsed).text for host in cluster.hosts]
        return [int(re.search(rf"{name}:(\d+)", text)[1]) for text in texts]

    assert all(a < b for a, b in zip(counters("mac_rx_pfc_pkt_num", 0), counters("mac_rx_pfc_pkt_num", 5)))
    assert counters("mac_rx_bad_pkt_num", 0) == counters("mac_rx_bad_pkt_num", 5)
    before, after = (re.findall(r"CRC +:(\d+)", cluster.answer("leaf-1", "dis int c e", t).text) for t in (0, 5))
    assert before == after
    assert set(before) != {"0"}


def test_a_healthy_cluster_holds_things_that_only_look_like_faults():
    cluster = build_cluster(Spec())
    alarms = cluster.answer("leaf-1", "display alarm active verbose").text
    assert alarms.count("Sequence") == 1
    assert "AdminStatus=DOWN" in alarms
    assert "Deasserted" in cluster.answer("bmc-01", "ipmcget -d sel -v list").text
    assert cluster.answer("bmc-01", "ipmcget -d healthevents").text == "System in health state.\n"
    assert "LINK DOWN" in cluster.answer("node-01", "hccn_tool -i 0 -link_stat -g").text
    assert "not supported" in cluster.answer("node-01", "hccn_tool -i 0 -optical -g").text
    assert re.search(r"Bias Current \(mA\) +:5\d\.", cluster.answer("spine-1", "dis int transceiver verbose").text)


def test_two_a3_chips_share_each_module():
    cluster = build_cluster(Spec(hosts=1, generations=["a3"]))
    texts = [cluster.answer("node-01", f"hccn_tool -i {phy} -optical -g").text for phy in range(16)]
    serials = [re.search(r"serial number : (\S+)", text)[1] for text in texts]
    assert serials[::2] == serials[1::2]
    assert len(set(serials)) == 8


@pytest.mark.parametrize(
    ("generation", "command", "status", "text"),
    [
        ("a2", "hccn_tool -i 8 -link -g", 4, "Get invalid device id."),
        ("a2", "hccn_tool -i 0 -stat -c", 3, "Get invalid major cmd."),
        ("a2", "hccn_tool -i 0 -scdr -t 5", 13, "not supported on this product"),
        ("a2", "npu-smi info -t spod-info -i 0 -c 0", 215, "does not support querying spod-info"),
        ("a2", "/usr/local/bin/npu-smi info -i 0 -c 0 -t health", 0, "OK"),
        ("a2", "hinicadm5 info", 127, "command not found"),
        ("310p", "hccn_tool -i 0 -link -g", 13, "not supported on this product"),
        (950, "hccn_tool -i 0 -link -g", 3, "Get invalid major cmd."),
    ],
)
def test_other_host_commands(generation, command, status, text):
    reply = build_cluster(Spec(hosts=1, generations=[generation])).answer("node-01", command)
    assert reply.status == status
    assert text in reply.text


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("dis cu | in sysname", "sysname leaf-1\n"),
        ("DISP CU | in sysname|lldp | n", "sysname leaf-1\nlldp enable\n"),
        ("dis cu | b lldp | e #", "lldp enable\nreturn\n"),
        ("dis frob", " " * 12 + "^\nError: Unrecognized command found at '^' position.\n"),
        ("dis l", " " * 12 + "^\nError:Ambiguous command found at '^' position.\n"),
        ("dis lldp", " " * 16 + "^\nError:Incomplete command found at '^' position.\n"),
        ("dis int 400GE9/9/9", " " * 16 + "^\nError: Wrong parameter found at '^' position.\n"),
        ("dis esn x", " " * 16 + "^\nError:Too many parameters found at '^' position.\n"),
    ],
)
def test_switch_command_line(command, text):
    assert build_cluster(Spec(hosts=1)).answer("leaf-1", command).text == text


SMALL = build_cluster(Spec(hosts=1))


@given(st.sampled_from(["node-01", "bmc-01", "leaf-1"]), st.sampled_from(["", "dis int ", "dis esn | in "]), st.text())
def test_any_input_gets_a_reply(device, start, rest):
    assert isinstance(SMALL.answer(device, start + rest).text, str)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hosts": 0}, "hosts must be a whole number from 1"),
        ({"generations": ["a4"]}, "unknown generation 'a4'"),
        ({"generations": "a2"}, "takes a list"),
        ({"faults": ["dirty_fiber"]}, "did you mean 'dirty_fibre'"),
        ({"faults": ["laser_off"], "generations": ["310p"]}, "no free place for a 'laser_off' fault"),
        ({"faults": 500}, "no free place"),
        ({"off": ["leaf-9"]}, "unknown device 'leaf-9'"),
        ({"quirks": {"leaf1": {}}}, "did you mean 'leaf-1'"),
        ({"quirks": {"leaf-1": {"lowrights": True}}}, "did you mean 'low_rights'"),
        ({"quirks": {"leaf-1": {"hang_on": True}}}, "takes a str"),
        ({"passwords": {"switches": "x"}}, "did you mean 'switch'"),
    ],
)
def test_a_bad_spec_names_the_fix(settings, message):
    with pytest.raises(InputError, match=message):
        build_cluster(Spec(**settings))
