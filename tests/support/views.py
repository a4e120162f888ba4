"""The cluster model of some visits, for tests of the view."""

import time

from ansible_collections.npuops.ascend.plugins.plugin_utils.cluster.build import build_cluster
from ansible_collections.npuops.ascend.plugins.plugin_utils.cluster.facts import Freshness
from ansible_collections.npuops.ascend.plugins.plugin_utils.evidence.records import VisitRef
from ansible_collections.npuops.ascend.plugins.plugin_utils.site.records import Site


def cluster_of(*visits):
    refs = [one if isinstance(one, VisitRef) else VisitRef.of(one) for one in visits]
    return build_cluster(refs, Freshness(time.time(), 86400), frozenset(), (), Site())
