"""Topological order of operations."""

from __future__ import annotations

import heapq
from collections.abc import Iterable

from mdag.errors import GrammarError, listing
from mdag.graph import Operation


def topological_order(operations: Iterable[Operation]) -> tuple[Operation, ...]:
    """Order operations so that each follows those it reads from.

    Of the operations that are ready, the one given first comes first, so an order that already
    works is kept. A cycle raises a GrammarError that names it.
    """
    steps = tuple(operations)
    maker: dict[str, int] = {}
    for index, step in enumerate(steps):
        for name in step.outputs:
            if maker.setdefault(name, index) != index:
                raise GrammarError(f"{name} is defined twice")
    needs = [[o for o in step.operands if isinstance(o, str) and o in maker] for step in steps]
    waiting = [len(names) for names in needs]
    readers: list[list[int]] = [[] for _ in steps]
    for index, names in enumerate(needs):
        for name in names:
            readers[maker[name]].append(index)

    ready = [index for index, count in enumerate(waiting) if count == 0]
    ordered = []
    while ready:
        index = heapq.heappop(ready)
        ordered.append(steps[index])
        for reader in readers[index]:
            waiting[reader] -= 1
            if waiting[reader] == 0:
                heapq.heappush(ready, reader)
    if len(ordered) == len(steps):
        return tuple(ordered)

    # Each operation left waits for another that is left, so following them must close a loop.
    path: dict[str, int] = {}
    index = next(index for index, count in enumerate(waiting) if count)
    while (name := next(n for n in needs[index] if waiting[maker[n]])) not in path:
        path[name] = len(path)
        index = maker[name]
    cycle = listing([*list(path)[path[name] :], name]).replace(", ", " -> ")
    raise GrammarError(f"the operations form a cycle, each name needing the next: {cycle}")
