"""The rules between the parts of an Agent Graph (§16.1 and §16.4 to §16.6)."""

from ..documents import Refusal
from .digraph import has_cycle
from .fields import require_known, require_unique
from .graph import Convergence, Graph, Loop, Route


def check_graph(graph: Graph) -> None:
    _check_names(graph)
    for route in graph.routes:
        _check_route(graph, route)
    for module in graph.knowledge:
        _check_direction(graph, module.id)
    for loop in graph.loops:
        _check_loop(loop)
    for point in graph.convergence:
        _check_convergence(graph, point)


def check_pins(graph: Graph) -> None:
    for loop in graph.loops:
        pin = loop.workflow_ref
        if pin and not (pin.publisher_id and pin.version and pin.digest):
            raise Refusal(f"the loop {loop.id} does not pin its workflow")


def _check_names(graph: Graph) -> None:
    require_unique("route", (route.id for route in graph.routes))
    require_unique("loop", (loop.id for loop in graph.loops))
    require_unique("convergence point", (point.id for point in graph.convergence))
    actors: set[str] = set()
    modules: set[str] = set()
    for module in graph.knowledge:
        actors.update(module.stewards, module.audience)
    for route in graph.routes:
        actors.update([route.source], route.to)
        modules.update(route.carries, route.returns)
    for loop in graph.loops:
        actors.update(binding.actor for binding in loop.actor_bindings)
        modules.update(loop.imports, loop.exports)
    for point in graph.convergence:
        actors.update([point.steward], point.contributors)
        modules.update(point.outputs)
    for kind, used, names in (
        ("actor", actors, [actor.id for actor in graph.actors]),
        ("knowledge module", modules, [module.id for module in graph.knowledge]),
    ):
        require_known(kind, used, names)
        if unused := require_unique(kind, names) - used:
            raise Refusal(f"nothing refers to the {kind} {min(unused)}")


def _check_route(graph: Graph, route: Route) -> None:
    if route.source in route.to:
        raise Refusal(f"the route {route.id} targets its own source")
    if len(route.to) > graph.limits.max_fanout:
        raise Refusal(f"the route {route.id} has more targets than maxFanout")
    if route.expects is None:
        if route.returns:
            raise Refusal(f"the route {route.id} has returns and no expects")
        return
    back = next((other for other in graph.routes if other.id == route.expects.via), None)
    if back is None or back.source not in route.to or route.source not in back.to:
        raise Refusal(f"{route.expects.via} is no route back from a target of {route.id}")
    if not set(route.returns) <= set(back.carries):
        raise Refusal(f"the route {back.id} does not carry all that {route.id} returns")


def _check_direction(graph: Graph, module: str) -> None:
    links = {
        (route.source, target)
        for route in graph.routes
        if (route.intent, route.obligation) == ("direct", "must") and module in route.carries
        for target in route.to
    }
    if len({target for _, target in links}) < len(links):
        raise Refusal(f"an actor has mandatory direction on {module} from two sources")
    if has_cycle(links):
        raise Refusal(f"the mandatory direction on {module} has a cycle")


def _check_loop(loop: Loop) -> None:
    if not loop.imports and not loop.exports:
        raise Refusal(f"the loop {loop.id} imports and exports nothing")
    if (loop.kind == "acx-workflow") != (loop.workflow_ref is not None):
        raise Refusal(f"the loop {loop.id} has a workflowRef if, and only if, it is a workflow")
    seats = {(alias, seat.actor) for seat in loop.actor_bindings for alias in seat.participants}
    require_unique("bound participant", (alias for alias, _ in seats))


def _check_convergence(graph: Graph, point: Convergence) -> None:
    exports = {loop.id: set(loop.exports) for loop in graph.loops}
    if len({source.loop for source in point.inputs}) < 2:
        raise Refusal(f"{point.id} has inputs from fewer than two loops")
    for source in point.inputs:
        if not set(source.knowledge) <= exports.get(source.loop, set()):
            raise Refusal(f"{point.id} takes what no loop {source.loop} exports")
    arriving = {name for r in graph.routes if point.steward in r.to for name in r.carries}
    if missing := point.input_modules - arriving:
        raise Refusal(f"no route carries {min(missing)} to the steward of {point.id}")
    stewarded = {module.id for module in graph.knowledge if point.steward in module.stewards}
    if wrong := set(point.outputs) - (stewarded - point.input_modules):
        raise Refusal(f"the output {min(wrong)} of {point.id} is an input, or has another steward")
