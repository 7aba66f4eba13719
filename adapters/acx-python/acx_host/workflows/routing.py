"""Carrying events along the routes of an Agent Graph (§16.7.1)."""

from collections import defaultdict
from typing import Self

from pydantic import NonNegativeInt, ValidationError, model_validator

from ..documents import Document
from .fields import Filled, Part, Text
from .graph import Graph


class Reference(Part):
    id: str
    revision: Text | int | None = None
    version: Text | int | None = None
    digest: Text | None = None

    @model_validator(mode="after")
    def _names_a_state(self) -> Self:
        if self.model_fields_set == {"id"}:
            raise ValueError("a reference needs a revision, a version or a digest")
        return self


class RouteEvent(Document):
    """§16.7.1 lists the least that an event has, so other keys are dropped and are no fault."""

    event_id: Text
    correlation_id: Text
    causation_id: Text | None = None
    graph_digest: str
    route_id: str
    hop_count: NonNegativeInt
    knowledge: Filled[Reference]


class Router:
    def __init__(self, graph: Graph, graph_digest: str) -> None:
        self.delivered: list[RouteEvent] = []
        self.converged: list[str] = []
        self._graph = graph
        self._digest = graph_digest
        self._routes = {route.id: route for route in graph.routes}
        self._seen: set[tuple[str, str]] = set()
        self._arrived: dict[tuple[str, str], set[str]] = defaultdict(set)

    def offer(self, value: object) -> None:
        """Delivers a sound event, and drops any other."""
        try:
            event = RouteEvent.model_validate(value)
        except ValidationError:
            return
        route = self._routes.get(event.route_id)
        modules = {reference.id for reference in event.knowledge}
        if (
            route is None
            or event.graph_digest != self._digest
            or event.hop_count > self._graph.limits.max_propagation_hops
            or not modules <= set(route.carries)
            or (event.correlation_id, event.event_id) in self._seen
        ):
            return
        self._seen.add((event.correlation_id, event.event_id))
        self.delivered.append(event)
        for point in self._graph.convergence:
            arrived = self._arrived[event.correlation_id, point.id]
            if point.steward in route.to and not point.input_modules <= arrived:
                arrived |= modules
                if point.input_modules <= arrived:
                    self.converged.append(event.correlation_id)
