"""The checks that only an inspection runs, on top of the rules of diagnosis."""

from __future__ import annotations

from ..cluster.model import Cluster
from ..rules.findings import Finding
from ..rules.profile import Profile
from .cabling import judge_cabling
from .chips import judge_chips
from .known import Known
from .needs import Unchecked, gaps, with_gaps
from .network import judge_network
from .ports import judge_ports
from .systems import judge_systems
from .versions import judge_versions

__all__ = ["Unchecked", "gaps", "inspect_cluster", "with_gaps"]


def inspect_cluster(cluster: Cluster, profile: Profile, roots: list[Finding]) -> list[Finding]:
    """Return the new roots. A sign of a fault that is among `roots` hangs under it.

    One of `roots` may in turn be explained here, as a port that is down is by a fibre plugged in elsewhere.
    """
    known = Known(roots, profile)
    for judge in (judge_ports, judge_chips, judge_systems, judge_versions, judge_network, judge_cabling):
        judge(cluster, profile, known)
    return known.new_roots
