"""An inspection of evidence in memory, without history."""

import time
from dataclasses import replace

from ansible_collections.npuops.ascend.plugins.plugin_utils.cluster.build import build_cluster
from ansible_collections.npuops.ascend.plugins.plugin_utils.cluster.facts import Freshness
from ansible_collections.npuops.ascend.plugins.plugin_utils.evidence.records import Capture, Problem, VisitRef
from ansible_collections.npuops.ascend.plugins.plugin_utils.importers.inputs import Inputs
from ansible_collections.npuops.ascend.plugins.plugin_utils.parsers import KINDS, identify
from ansible_collections.npuops.ascend.plugins.plugin_utils.pipeline.judging import judge_inputs
from ansible_collections.npuops.ascend.plugins.plugin_utils.pipeline.settings import read_settings
from ansible_collections.npuops.ascend.plugins.plugin_utils.report.document import Occasion
from ansible_collections.npuops.ascend.plugins.plugin_utils.site.records import Site
from support import outputs

ASKED = {
    "host": "host.date host.disks host.driver_version host.firmware_version host.pci_links npu_smi.ecc "
    "hccn.conf hccn.ip hccn.tls hccn.fec",
    "bmc": "ibmc.time ibmc.version",
    "switch": "vrp.clock vrp.version vrp.troubleshooting",
}


def asked_all(visit):
    """An invented device answers few commands. It was asked the others too, and lacks them."""
    if visit.time is None or visit.problem:
        return visit
    held = {query.kind for capture in visit.captures if (query := identify(capture.command))}
    lacked = [KINDS[kind].example for kind in ASKED[visit.device.kind].split() if kind not in held]
    captures = [Capture(command, "", visit.time, problem=Problem.TOOL_MISSING) for command in lacked]
    return replace(visit, captures=[*visit.captures, *captures])


def switch(*arguments, extra=None, **details):
    """Without the fixed clock, which an inspection would find to be off."""
    return outputs.switch(*arguments, extra={"display clock": None, **(extra or {})}, **details)


def refs(visits):
    return [one if isinstance(one, VisitRef) else VisitRef.of(asked_all(one)) for one in visits]


def cluster_of(*visits):
    return build_cluster(refs(visits), Freshness(time.time(), 86400), frozenset(), (), Site())


def inspect(*visits, profile=None, plan=(), language="en"):
    settings = replace(read_settings(profile=profile and str(profile), language=language), site=Site([], list(plan)))
    return judge_inputs(Inputs(refs(visits)), settings, Occasion("inspect", time.time()))


def found(report, rule):
    (finding,) = (finding for finding in report["findings"] if finding["rule"] == rule)
    return finding
