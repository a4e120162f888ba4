import pytest

from ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.cluster import build_cluster
from ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.scoring import score
from ansible_collections.npuops.ascend.plugins.plugin_utils.simulator.spec import Spec


def answers_for(faults, **settings):
    return build_cluster(Spec(faults=faults, **settings)).answers


def finding(place, suspect="device", **changes):
    base = {"rule": "a.rule", "severity": "critical", "caused_by": None, "suspect": suspect, "peer": None}
    return {**base, "device": place["device"], "component": place["component"], **changes}


def mark(answers, *findings):
    result = score(answers, {"findings": findings, "drain": []})
    names = ("found", "wrong_end", "duplicated", "missed", "false_roots")
    return {name: len(getattr(result, name)) for name in names if getattr(result, name)}


def test_a_report_that_repeats_the_key_is_perfect():
    answers = answers_for("demo")
    faults = answers["faults"]
    report = {
        "findings": [finding(f, f["suspect"]) for f in faults],
        "drain": [f["drain"] for f in faults if f["drain"]],
    }
    result = score(answers, report)
    assert result.perfect
    assert (result.drain_missing, result.drain_extra) == ([], [])
    assert str(result) == "7 of 7 planted faults named once, at the right end"


def test_each_kind_of_mistake():
    answers = answers_for(["weak_tx_npu"])
    (fault,) = answers["faults"]
    right, far = finding(fault), finding(fault["peer"])
    assert mark(answers) == {"missed": 1}
    assert mark(answers, far) == {"wrong_end": 1}
    assert mark(answers, finding(fault, "path")) == {"wrong_end": 1}
    assert mark(answers, right, far) == {"duplicated": 1}
    assert mark(answers, right, {**right, "component": "NPU 99"}) == {"found": 1, "false_roots": 1}


@pytest.mark.parametrize("change", [{"caused_by": "other"}, {"severity": "info"}])
def test_effects_and_notes_are_no_roots(change):
    answers = answers_for(["weak_tx_npu"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault), finding(fault["peer"], **change)) == {"found": 1}
    assert mark(answers, finding(fault, **change)) == {"missed": 1}


@pytest.mark.parametrize(("kind", "outcome"), [("broken_fibre", "found"), ("dirty_fibre", "wrong_end")])
def test_the_far_end_is_right_only_where_both_ends_look_alike(kind, outcome):
    answers = answers_for([kind])
    assert mark(answers, finding(answers["faults"][0]["peer"], "path")) == {outcome: 1}


def test_a_shared_module_may_be_named_by_either_chip_but_once():
    answers = answers_for(["module_absent"], generations=["a3"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault["also"][0])) == {"found": 1}
    assert mark(answers, finding(fault), finding(fault["also"][0])) == {"duplicated": 1}


def test_a_fault_of_a_whole_device_takes_any_part_but_no_link():
    answers = answers_for(["switch_power"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault, component="POWER 1/2")) == {"found": 1}
    on_a_link = finding(fault, component="400GE1/0/1", peer={"device": "x", "component": "y"})
    assert mark(answers, on_a_link) == {"missed": 1, "false_roots": 1}


def test_mistakes_are_listed():
    answers = answers_for(["hbm_ecc"])
    (fault,) = answers["faults"]
    result = score(answers, {"findings": [finding({"device": "leaf-1", "component": None})], "drain": ["other"]})
    assert not result.perfect
    assert str(result).splitlines()[1:] == [
        f"missed: hbm_ecc at {fault['device']} {fault['component']}",
        "false root: a.rule at leaf-1",
    ]
    assert (result.drain_missing, result.drain_extra) == ([fault["device"]], ["other"])


def test_two_faults_on_one_link_each_take_the_finding_that_is_right_for_them():
    (weak,) = answers_for(["weak_tx_npu"])["faults"]
    bias = {**weak, **weak["peer"], "kind": "bias_high", "peer": finding(weak)}
    answers = {"faults": [weak, bias]}
    assert mark(answers, finding(bias), finding(weak)) == {"found": 2}
    assert mark(answers, finding(bias, "path"), finding(weak)) == {"found": 1, "wrong_end": 1}
    assert mark(answers, finding(bias), finding(bias)) == {"duplicated": 1, "missed": 1}


def test_text_may_follow_the_name_of_an_npu_but_not_of_a_port():
    answers = answers_for(["weak_tx_npu"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault, component=fault["component"] + " optic 2")) == {"found": 1}
    assert mark(answers, finding(fault, component=fault["component"] + "2")) == {"missed": 1, "false_roots": 1}
    answers = answers_for(["uplink_weak_tx"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault, component=fault["component"] + ":1")) == {"missed": 1, "false_roots": 1}


def test_a_dark_leaf_is_not_named_by_one_of_its_ports():
    answers = answers_for(["leaf_dark"])
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault)) == {"found": 1}
    assert mark(answers, finding(fault["affected"][0])) == {"wrong_end": 1}


def test_a_test_that_cannot_finish_is_found_by_its_gap_and_blames_no_part():
    answers = answers_for(["silent_error"], acceptance=True, hosts=1)
    (fault,) = answers["faults"]

    def marked(command, *findings):
        gaps = [{"command": command, "problem": "test_error"}]
        return score(answers, {"findings": findings, "coverage": [{"device": "node-01", "gaps": gaps}]})

    assert marked("bandwidth.d2d:3").perfect
    assert marked("flops.fp16:3").missed == [fault]
    assert marked("bandwidth.d2d:3", finding(fault)).wrong_end == [fault]


def test_a_flaky_chip_is_found_before_its_retest_and_after():
    answers = answers_for(["flaky_chip"], acceptance=True, hosts=1)
    (fault,) = answers["faults"]
    assert mark(answers, finding(fault)) == {"found": 1}
    assert mark(answers, finding(fault, rule="acceptance.flaky", severity="info")) == {"found": 1}
    assert mark(answers) == {"missed": 1}
