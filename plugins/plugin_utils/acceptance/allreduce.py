"""A slow pair says nothing of which server is slow. Pairing each of the two with a good one does."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from ..evidence.trials import AcceptanceRun
from ..rules.profile import Profile
from .grading import grade
from .records import Result, Server
from .servers import servers_of

CONVINCING = 2
"""How many good partners a server must be slow with. With one, it may be the path between the two."""
MOST_PAIRS = 4


def next_pairs(run: AcceptanceRun, profile: Profile) -> list[tuple[str, str]]:
    """The pairs to run next, as (launcher, peer), with no server in two. None are left once all is clear."""
    results = [result for result in grade(servers_of([run]), profile, "allreduce")[0] if result.peer]
    tried: dict[Server, set[Server]] = defaultdict(set)
    for result in results:
        for server in result.servers:
            tried[server].update(other for other in result.servers if other is not server)
    good, slow_with = _sort_out(results)
    suspects = [server for server in slow_with if server not in good and len(slow_with[server] & good) < CONVINCING]
    free, pairs = sorted(good, key=lambda server: (len(tried[server]), server.name)), []
    for suspect in sorted(suspects, key=lambda server: server.name):
        partner = next((one for one in free if one not in tried[suspect] and _build(one) == _build(suspect)), None)
        if partner and len(tried[suspect]) < MOST_PAIRS:
            free.remove(partner)
            pairs.append((partner.name, suspect.name))
    return pairs


def find_culprits(results: Sequence[Result]) -> set[Result]:
    """Give each slow pair its culprit, if it has one. Return those whose two servers are both good with others."""
    across = [result for result in results if result.rule == "slow_server" and result.peer]
    good, _ = _sort_out(across)
    paths = set()
    for result in (one for one in across if one.status == "fail"):
        suspects = [server for server in result.servers if server not in good]
        if not suspects:
            paths.add(result)
        elif len(suspects) == 1:
            result.culprit = suspects[0]
    return paths


def _sort_out(results: Sequence[Result]) -> tuple[set[Server], dict[Server, set[Server]]]:
    """The servers that did well in some pair, and the partners that each did badly with."""
    good = {server for result in results if result.status == "pass" for server in result.servers}
    slow_with: dict[Server, set[Server]] = defaultdict(set)
    for result in results:
        for server in result.servers if result.status == "fail" else ():
            slow_with[server].update(other for other in result.servers if other is not server)
    return good, slow_with


def _build(server: Server) -> tuple[int | None, set[str]]:
    return server.count, {chip.model for chip in server.chips.values()}
