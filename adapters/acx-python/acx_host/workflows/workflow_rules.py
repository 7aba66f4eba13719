"""The rules between the parts of a workflow (§14.3)."""

from ..documents import Refusal
from .digraph import has_cycle, reachable
from .fields import require_known, require_unique
from .workflow import Workflow


def check_workflow(workflow: Workflow) -> None:
    _check_names(workflow)
    nodes = {node.id for node in workflow.nodes}
    links, terminals = workflow.links, workflow.terminals
    if apart := nodes - reachable([workflow.start], links):
        raise Refusal(f"the node {min(apart)} cannot be reached from the start")
    if endless := nodes - reachable(terminals, ((to, source) for source, to in links)):
        raise Refusal(f"no path leads from the node {min(endless)} to an end or a stop")
    if left := terminals & {source for source, _ in links}:
        raise Refusal(f"an edge leaves the terminal event {min(left)}")
    if workflow.max_steps is None and has_cycle(links):
        raise Refusal("the workflow has a cycle and no limits.maxSteps")


def _check_names(workflow: Workflow) -> None:
    aliases = require_unique("participant", (member.alias for member in workflow.participants))
    nodes = require_unique("node", (node.id for node in workflow.nodes))
    rac = require_unique("RAC item", (item.id for item in workflow.rac))
    variables = require_unique("variable", (variable.name for variable in workflow.variables))
    require_known(
        "node", [workflow.start, *(end for link in workflow.links for end in link)], nodes
    )
    for task in workflow.tasks:
        require_known("participant", [task.agent], aliases)
        require_known("RAC item", task.requires.rac, rac)
    roots = tuple(f"{name}." for name in variables | nodes)
    for condition in (part for edge in workflow.edges for part in edge.when.with_parts()):
        if condition.rac_available:
            require_known("RAC item", [condition.rac_available], rac)
        if condition.var and not f"{condition.var}.".startswith(roots):
            raise Refusal(f"{condition.var} starts with no variable and no node")
