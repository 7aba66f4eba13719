"""Runs typed code inside a workflow. DBOS replays it from the start, so all I/O is in steps."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from replayer import limits
from replayer.failure import Failure, Span, over_limit
from replayer.ir import Node
from replayer.machine import Bindings, Machine
from replayer.typesystem import Definitions
from replayer.values import parse_json

from . import HOST_EFFECTS, TOTAL_BRANCHES, engine, host, inference, programs
from .evaluation import Evaluation
from .tools import ToolCall


class Frame(NamedTuple):
    """What an entry, a branch or a Program Value runs under."""

    definitions: Definitions
    ceiling: list[str]
    step_limit: int
    program_depth: int


class Branch(NamedTuple):
    name: str
    body: Node
    names: Bindings
    frame: Frame


class BranchEnd(NamedTuple):
    value: Any
    failure: Failure | None
    steps: int


class Execution(Machine):
    def __init__(
        self,
        evaluation: Evaluation,
        frame: Frame,
        branch_workflow: Callable[[str, Branch], BranchEnd],
        sequence: Iterator[int] | None = None,
    ) -> None:
        super().__init__(frame.definitions, self._call_tool, self._nested_inference)
        self.step_limit = frame.step_limit
        self._evaluation = evaluation
        self._frame = frame
        self._branch_workflow = branch_workflow
        self._sequence = sequence or itertools.count(1)

    def run(self, node: Node, names: Bindings) -> Any:
        match node.op:
            case "par":
                return self._par(node, names)
            case "run":
                return self._program(node, self._scoped(node.children[0], names), names)
            case "host":
                return self._host(node, self._scoped(node.children[0], names))
        return super().run(node, names)

    def converse(self, node: Node, captures: Bindings, nested_id: str | None) -> str:
        ceiling, definitions = self._frame.ceiling, self._frame.definitions
        return inference.infer(
            self._evaluation, ceiling, definitions, node, captures, self._call_tool, nested_id
        )

    def _next_id(self, kind: str) -> str:
        """The same in every replay, since one workflow's effects have one order."""
        return f"{engine.current_workflow()}/{kind}-{next(self._sequence)}"

    def _call_tool(self, name: str, arguments: Any, span: Span) -> Any:
        call = ToolCall(self._evaluation, self._frame.ceiling, self._next_id("call"), name, span)
        return call.perform(arguments)

    def _nested_inference(self, node: Node, captures: Bindings) -> Any:
        identity = self._next_id("infer")
        text = self.converse(node, captures, identity)
        if node.type.name != "Program":
            return parse_json(text)
        ceiling, definitions = self._frame.ceiling, self._frame.definitions
        return engine.step(
            "admit program",
            lambda: programs.admit(self._evaluation, ceiling, definitions, node, text, identity),
        )

    def _host(self, node: Node, argument: Any) -> Any:
        identity = self._next_id("host")

        def perform() -> Any:
            self._evaluation.spend("host effects", HOST_EFFECTS, identity, node.span)
            return host.perform(self._evaluation, identity, node.detail, argument)

        return engine.step(node.detail["operation"], perform)

    def _program(self, node: Node, value: Any, names: Bindings) -> Any:
        outer = self._frame
        if outer.program_depth >= limits.PROGRAM_NESTING:
            raise over_limit("nested programs", limits.PROGRAM_NESTING, node.span)
        program = engine.step(
            "load program", lambda: programs.load(self._evaluation, outer.ceiling, value, node.span)
        )
        ceiling = [name for name in outer.ceiling if program.tools is None or name in program.tools]
        remaining = self.step_limit - self.steps
        frame = Frame(program.definitions, ceiling, remaining, outer.program_depth + 1)
        child = Execution(self._evaluation, frame, self._branch_workflow, self._sequence)
        try:
            return child.run(program.root, {"runtime": names["runtime"]})
        except Failure as failure:
            # The child's own spans are in no installed file.
            failure.span = node.span
            raise
        finally:
            self.steps += child.steps

    def _par(self, node: Node, names: Bindings) -> dict[str, Any]:
        evaluation, group = self._evaluation, self._next_id("par")
        ids = [f"{group}.{index}" for index in range(len(node.children))]

        def admit() -> None:
            for identity in ids:
                evaluation.spend("branches", TOTAL_BRANCHES, identity, node.span)

        engine.step("admit branches", admit)
        frame = self._frame._replace(step_limit=(self.step_limit - self.steps) // len(ids))
        for identity, name, body in zip(ids, node.detail, node.children, strict=True):
            branch = Branch(name, body, dict(names), frame)
            engine.start(identity, self._branch_workflow, evaluation.id, branch)
        ends: list[BranchEnd] = [engine.result(identity) for identity in ids]
        self.steps += sum(end.steps for end in ends)
        failures = [end.failure for end in ends if end.failure]
        if failures:
            # A failure that no `fallback` may catch must not hide behind one that it may.
            failure = min(failures, key=lambda failure: failure.catchable)
            failure.parallel = True
            raise failure
        return {name: end.value for name, end in zip(node.detail, ends, strict=True)}
