"""What the model is told, and the signals that it answers with."""

from typing import Literal

from ..documents import ClosedDocument, Refusal
from ..policy import Event, Rule
from .handshake import Binding

HOW_TO_SIGNAL = (
    'To signal an event, answer with only {"signal": NAME}, where NAME is "completed", '
    '"pr_ready", "blocked", "needs_input" or "stop".'
)


class Signal(ClosedDocument):
    signal: Literal["completed", "pr_ready", "blocked", "needs_input", "stop"]


def signalled_event(text: str) -> Event | None:
    try:
        name = Signal.parse(text).signal
    except Refusal:
        return None
    return "guardrail_stop" if name == "stop" else name


def opening(task: str, rules: list[Rule], bindings: list[Binding]) -> list[str]:
    roles = [
        f"The role {binding.contract.role} is the tool {binding.tool.name}."
        for binding in bindings
        if binding.tool
    ]
    worded_rules = [
        f"Rule ({rule.severity}): {rule.title}\nWhen: {rule.trigger}\nDo: {rule.action}"
        for rule in rules
    ]
    return [task, *worded_rules, "\n".join(roles), HOW_TO_SIGNAL]
