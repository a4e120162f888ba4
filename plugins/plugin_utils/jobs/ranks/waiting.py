"""Who waited for whom."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

from .identity import Directory
from .model import Line, Party, Process, Sign


class WaitGraph:
    def __init__(self, processes: Sequence[Process], directory: Directory) -> None:
        self.waiters = sorted((p for p in processes if p.waits), key=lambda process: process.at(process.waits[0]))
        self.edges: dict[Party, dict[Party, Sign]] = {}
        for process in self.waiters:
            for sign in process.waits:
                far = directory.far_end(process, sign)
                if far is not None and far is not process:
                    self.edges.setdefault(process, {}).setdefault(far, sign)
        self._came_from: dict[Party, Party | None] = {}
        self.ends: list[Party] = []
        """Those that are waited for and name nobody themselves, in the order that the first waits lead to them."""
        self.ring: list[Party] = []
        for process in self.waiters:
            if process in self.edges and process not in self._came_from:
                self._explore(process)

    def _explore(self, start: Party) -> None:
        self._came_from[start] = None
        stack = [(start, iter(self.edges[start]))]
        open_parties = {start}
        while stack:
            near, onward = stack[-1]
            far = next(onward, None)
            if far is None:
                open_parties.remove(stack.pop()[0])
            elif far in open_parties and not self.ring:
                trail = [party for party, _ in stack]
                self.ring = [*trail[trail.index(far) :], far]
            elif far not in self._came_from:
                self._came_from[far] = near
                if far in self.edges:
                    stack.append((far, iter(self.edges[far])))
                    open_parties.add(far)
                else:
                    self.ends.append(far)

    def path_to(self, end: Party) -> list[Party]:
        """A chain of waits that ends there, drawn back as far as it goes."""
        waiter_of = {far: near for near, fars in reversed(self.edges.items()) for far in fars}
        path, seen = deque([end]), {end}
        while (near := self._came_from.get(path[0]) or waiter_of.get(path[0])) and near not in seen:
            path.appendleft(near)
            seen.add(near)
        return list(path) if len(path) > 1 else []

    def lines(self, path: Sequence[Party]) -> list[Line]:
        """The waits along a path, the last one first."""
        signs = [self.edges[near][far] for near, far in zip(path, path[1:])]
        return [sign.far_line or sign.line for sign in reversed(signs)]
