"""Stores Program Values, and checks their authority (Yao Core §11, Yao Semantics §8)."""

from replayer import extensions, host_forms
from replayer.checker import Rules
from replayer.failure import Failure, Span
from replayer.ir import Node, named_tools
from replayer.linker import restore_linked
from replayer.programs import Program, admit_program, read_candidate, restore_program
from replayer.typesystem import Definitions

from .evaluation import Evaluation

RULES: Rules = {**extensions.RULES, **host_forms.RULES}


def admit(
    evaluation: Evaluation,
    ceiling: list[str],
    definitions: Definitions,
    node: Node,
    text: str,
    producer: str,
) -> dict[str, str]:
    """Turns the answer to the `infer` at `node` into a value."""
    candidate = read_candidate(text)
    assert candidate, "an inference ends only with an answer that parses"
    exports = {name: restore_linked(one) for name, one in evaluation.plan["exports"].items()}
    try:
        program = admit_program(candidate, node.type, definitions, exports, RULES)
    except Failure as failure:
        failure.span = node.span
        failure.catchable = False  # Yao Core §7
        raise
    _authorize(evaluation, ceiling, program, node.span)
    evaluation.records.put("program", program.hash, program)
    evaluation.records.put("admission", producer, {"hash": program.hash, "producer": producer})
    return {"program": program.hash}


def load(evaluation: Evaluation, ceiling: list[str], value: dict[str, str], span: Span) -> Program:
    program = restore_program(evaluation.records.get("program", value["program"]))
    if program.hash != value["program"]:  # Runtime Profile §13
        raise Failure("internal", "hash-mismatch", "the stored program is corrupt", span)
    _authorize(evaluation, ceiling, program, span)
    return program


def _authorize(evaluation: Evaluation, ceiling: list[str], program: Program, span: Span) -> None:
    for name in named_tools(program.root):
        evaluation.authorize(name, ceiling, span)
