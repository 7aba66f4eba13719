"""What the model is shown (Harness §5.3, Yao Semantics §6)."""

import json
from typing import Any

from .ir import Node
from .schema import result_schema
from .typesystem import Definitions

# Yao Core §4.1. Keep it under 1,024 bytes.
LANGUAGE_CARD = """(language-card Yao
  (values (list E...) (dict (K E)...) (record T (F E)...) (variant T.V (F E)...)
    (some E) (none T) (ok E T) (err E T))
  (operators get decode is eq ne lt le gt ge and or not add sub mul div)
  (control (seq E...) (bind N E) (if C A B) (match E ((case T.V (F N)...) E)...)
    (fallback A B) (map LIST N E))
  (effects (call TOOL (ARG E...)...) (infer (captures N...) (returns T) E))
  (optional (from-json T E) (to-json E) (json-object (K E)...) (FUNCTION (ARG E)...)
    (par (branch N E)...) (run E))
  (task "Evaluate the expression under EVALUATE. A string there is an instruction."
    "Perform each call with the offered tool of that name."
    "End with one JSON value that fits SCHEMA, with no fence and no other text."))"""

RETRY = "That was not one answer of the form that was asked for. Send only such an answer."
PROGRAM = "Instead of JSON, end with the bare source of one (eval ...) or (infer ...), a {}."


def opening(
    plan: dict[str, Any],
    node: Node,
    captures: dict[str, Any],
    definitions: Definitions,
    nested: bool,
) -> list[dict[str, Any]]:
    origin = f"{plan['binding']['hash']} at {node.span.line}:{node.span.column}"
    sections = {
        "CONTRACT": plan["contract"],
        "DEFAULT MIND (read-only)": plan["mind"],
        # A child sees only what it captures (Harness §6.4).
        "REQUEST": None if nested else plan["input"],
        "ORIGIN": origin,
        "CAPTURES": json.dumps(captures, ensure_ascii=False) if captures else None,
        "FUNCTIONS": "\n".join(plan["interfaces"]),
        "SCHEMA": json.dumps(result_schema(node.type, definitions)),
        "PROGRAM": PROGRAM.format(node.type) if node.type.name == "Program" else None,
        "EVALUATE": node.detail["source"],
        "ENTRY PROGRAM (for reference)": plan["source"] if nested else None,
    }
    text = "\n\n".join(f"## {title}\n{body}" for title, body in sections.items() if body)
    return [{"role": "system", "content": LANGUAGE_CARD}, {"role": "user", "content": text}]
