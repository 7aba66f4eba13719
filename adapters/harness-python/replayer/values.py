"""Yao values, which are held as their plain JSON encoding (Yao Core §6.1)."""

import json
import math
import sys
from typing import Any

from . import limits
from .typesystem import STRING, Definitions, Type, record_fields, structural

INT_MIN = -(2**63)
INT_MAX = 2**63 - 1


def parse_json(text: str) -> Any:
    """Raises ValueError for anything but one unambiguous, finite, bounded JSON value."""
    try:
        value = json.loads(text, object_pairs_hook=_unique)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    _bound(value, limits.JSON_NESTING)
    return value


def _unique(entries: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(entries)
    if len(found) != len(entries):
        raise ValueError("a key is repeated")
    return found


def _bound(value: Any, room: int) -> None:
    if room < 0:
        raise ValueError("the JSON is nested too deeply")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("a number is not finite")
    if isinstance(value, str):
        # An escape can spell half of a surrogate pair, which no UTF-8 text holds.
        value.encode()
    elif isinstance(value, list | dict):
        for item in [*value, *value.values()] if isinstance(value, dict) else value:
            _bound(item, room - 1)


def equal(left: Any, right: Any) -> bool:
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(equal(left[key], right[key]) for key in left)
    # Python has True == 1.
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def conforms(value: Any, expected: Type, definitions: Definitions) -> bool:
    def has(found: Any, fields: dict[str, Type]) -> bool:
        return (
            isinstance(found, dict)
            and found.keys() == fields.keys()
            and all(conforms(found[name], fields[name], definitions) for name in fields)
        )

    def every(items: Any) -> bool:
        return all(conforms(item, expected.args[0], definitions) for item in items)

    match expected.name:
        case "Json":
            return True
        case "Nil":
            return value is None
        case "Bool":
            return isinstance(value, bool)
        case "Int":
            return type(value) is int and INT_MIN <= value <= INT_MAX
        case "Float":
            return type(value) in (int, float) and abs(value) <= sys.float_info.max
        case "String":
            return isinstance(value, str)
        case "List":
            return isinstance(value, list) and every(value)
        case "Map":
            return isinstance(value, dict) and every(value.values())
    if (record := record_fields(expected, definitions)) is not None:
        return has(value, record)
    if not isinstance(value, dict) or not isinstance(case := value.get("case"), str):
        return False
    payload = {name: item for name, item in value.items() if name != "case"}
    match expected.name, case:
        case "Option", "none":
            return not payload
        case ("Option", "some") | ("Result", "ok"):
            return has(payload, {"value": expected.args[0]})
        case "Result", "err":
            return has(payload, {"value": expected.args[1]})
    # `Bytes` and the sealed types end here too: no JSON makes one.
    fields = definitions.unions.get(expected.name, {}).get(case)
    return fields is not None and payload.keys() == {"fields"} and has(payload["fields"], fields)


def mismatch_path(value: Any, expected: Type, definitions: Definitions) -> str:
    """Where a value that does not conform first goes wrong, as in `.items.2.price`."""
    parts: dict[Any, Type] = {}
    if isinstance(value, list) and expected.name == "List":
        parts = dict.fromkeys(range(len(value)), expected.args[0])
    elif isinstance(value, dict):
        parts = _object_fields(value, expected, definitions)
        if wrong := value.keys() ^ parts.keys():
            return f".{min(wrong)}" if parts else ""
    for name, part in parts.items():
        if not conforms(value[name], part, definitions):
            return f".{name}{mismatch_path(value[name], part, definitions)}"
    return ""


def _object_fields(
    value: dict[str, Any], expected: Type, definitions: Definitions
) -> dict[str, Type]:
    case = str(value.get("case"))
    match expected.name, case:
        case "Map", _:
            return dict.fromkeys(value, expected.args[0])
        case ("Option", "some") | ("Result", "ok" | "err"):
            return {"case": STRING, "value": expected.args[case == "err"]}
    if case in definitions.unions.get(expected.name, {}):
        return {"case": STRING, "fields": structural(definitions.unions[expected.name][case])}
    return record_fields(expected, definitions) or {}
