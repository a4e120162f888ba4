import pytest

from support.evidence import report_on
from support.outputs import PORT, brief, described, host, lldp, neighbours, switch

NO_LLDP = {"hccn_tool -i 0 -lldp -g": ""}


def links(*visits):
    return [
        (*(f"{link[end]['device']} {link[end]['component']}" for end in "ab"), link["joined_by"])
        for link in report_on(*visits)["links"]
    ]


def test_a_switch_is_found_by_its_own_name_not_only_the_inventory_s():
    named = switch(name="10-0-0-1", extra={"display current-configuration | include sysname": "sysname LEAF\n"})
    assert links(host(), named) == [("node NPU 0", f"10-0-0-1 {PORT}", "lldp")]


def test_switches_that_share_a_name_are_told_apart_by_address():
    sysname = {"display current-configuration | include sysname": "sysname HUAWEI\n"}
    twins = [switch(name=f"sw{n}", address=f"192.0.2.{n}", extra=sysname) for n in (1, 2)]
    heard = host(extra={"hccn_tool -i 0 -lldp -g": lldp("HUAWEI", address="192.0.2.2")})
    assert links(heard, *twins) == [("node NPU 0", f"sw2 {PORT}", "lldp")]


def test_the_switch_s_lldp_finds_an_npu_by_its_mac():
    npu = host(extra=NO_LLDP | {"hccn_tool -i 0 -mac -g": "mac addr: 02:00:00:01:00:0a\n"})
    leaf = switch(extra={"display lldp neighbor brief": neighbours((PORT, "0200-0001-000a", "localhost"))})
    assert links(npu, leaf) == [("node NPU 0", f"leaf {PORT}", "lldp")]


def test_a_link_between_switches_is_listed_once_whatever_the_spelling():
    def with_neighbour(name, own, far_port, far):
        extra = {
            "display interface brief": brief({own: "up"}),
            "display lldp neighbor brief": neighbours((own, far_port, far)),
        }
        return switch(name=name, extra=extra)

    one = with_neighbour("leaf", "XGigabitEthernet0/0/1", "XGE0/0/2", "spine-of-ro...")
    other = with_neighbour("spine-of-room-7", "XGigabitEthernet0/0/2", "XGE0/0/1", "leaf")
    assert links(one, other) == [("leaf XGigabitEthernet0/0/1", "spine-of-room-7 XGigabitEthernet0/0/2", "lldp")]


@pytest.mark.parametrize("text", ["to node-1 npu0", "TO_NODE-1_NPU0", "连接 node-1 NPU-0"])
def test_a_link_that_is_down_is_joined_from_the_description(text):
    hosts = [host(up=False, extra=NO_LLDP, name=name) for name in ("node", "node-1", "node-10")]
    leaf = switch(state="down", extra={"display interface": described(text)})
    assert links(*hosts, leaf) == [("node-1 NPU 0", f"leaf {PORT}", "description")]


def test_a_description_is_not_believed_when_one_end_is_up_and_the_other_down():
    leaf = switch(state="down", extra={"display interface": described("to node npu0")})
    assert links(host(extra=NO_LLDP), leaf) == []
