"""Reachability and cycles in a list of directed edges."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter


def reachable(starts: Iterable[str], edges: Iterable[tuple[str, str]]) -> set[str]:
    targets = defaultdict(set)
    for source, target in edges:
        targets[source].add(target)
    found = set(starts)
    pending = list(found)
    while pending:
        new = targets[pending.pop()] - found
        found |= new
        pending += new
    return found


def has_cycle(edges: Iterable[tuple[str, str]]) -> bool:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for source, target in edges:
        sorter.add(target, source)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False
