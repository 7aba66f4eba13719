"""Whether a tool's input schema is structurally accepting of a contract's (§8.5)."""

from typing import Any

_ALL_TYPES = {"null", "boolean", "integer", "number", "string", "array", "object"}


def accepts_input(tool: dict[str, Any], contract: dict[str, Any]) -> bool:
    offered, sent = tool.get("properties", {}), contract.get("properties", {})
    return all(
        name in offered and _accepts(offered[name], sent.get(name, {}))
        for name in contract.get("required", [])
    )


def _accepts(tool: dict[str, Any] | bool, contract: dict[str, Any] | bool) -> bool:
    if isinstance(tool, bool):
        return tool
    if isinstance(contract, bool):
        return not contract or _accepts(tool, {})
    if alternatives := contract.get("anyOf") or contract.get("oneOf"):
        return all(_accepts(tool, alternative) for alternative in alternatives)
    if alternatives := tool.get("anyOf") or tool.get("oneOf"):
        return all(
            any(_accepts(alternative, {**contract, "type": kind}) for alternative in alternatives)
            for kind in _types(contract)
        )
    sent = _types(contract)
    if not sent <= _types(tool):
        return False
    if "enum" in tool:
        return "enum" in contract and all(value in tool["enum"] for value in contract["enum"])
    if "array" in sent and not _accepts(tool.get("items", True), contract.get("items", True)):
        return False
    return "object" not in sent or "properties" not in tool or accepts_input(tool, contract)


def _types(schema: dict[str, Any]) -> set[str]:
    declared = schema.get("type", _ALL_TYPES)
    types = {declared} if isinstance(declared, str) else set(declared)
    return types | {"integer"} if "number" in types else types
