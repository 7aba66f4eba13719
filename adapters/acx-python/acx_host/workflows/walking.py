"""Running a workflow, one node at a time (§14.3, §14.4)."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from .digraph import reachable
from .workflow import Event, Gateway, Task, Workflow


@dataclass(frozen=True)
class Walk:
    tasks: list[str]
    ended_by: Literal["end", "limit", "approval", "stuck"]


def walk(
    workflow: Workflow, perform: Callable[[Task], Mapping[str, Any]], approved: Collection[str]
) -> Walk:
    """`perform` does a task, and gives the variables that it sets. Each node is a step."""
    nodes = {node.id: node for node in workflow.nodes}
    variables = {v.name: v.init for v in workflow.variables if "init" in v.model_fields_set}
    tasks: list[str] = []
    pending = [workflow.start]
    steps, stuck = 0, False
    while pending:
        node = nodes[_take_next(workflow, pending)]
        if isinstance(node, Event) and node.event == "stop":
            return Walk(tasks, "end")
        if node.id in workflow.terminals:
            continue
        if steps == workflow.max_steps:
            return Walk(tasks, "limit")
        steps += 1
        if isinstance(node, Task):
            if node.approval == "always" and node.id not in approved:
                return Walk(tasks, "approval")
            variables.update(perform(node))
            tasks.append(node.id)
        # No RAC item is known to be available, since this host runs no RAC check.
        targets = [
            e.to for e in workflow.edges if e.source == node.id and e.when.holds(variables, ())
        ]
        if isinstance(node, Gateway) and node.gateway == "exclusive":
            del targets[1:]
        stuck = stuck or not targets
        pending = list(dict.fromkeys(pending + targets))
    return Walk(tasks, "stuck" if stuck else "end")


def _take_next(workflow: Workflow, pending: list[str]) -> str:
    """Branches join because a node waits while another pending one can still lead to it."""
    for node in pending:
        if node not in reachable(set(pending) - {node}, workflow.links):
            pending.remove(node)
            return node
    return pending.pop(0)
