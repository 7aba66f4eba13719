"""JSON Schema: the subset that tools use, and the result contract of an inference."""

from typing import Any

from .typesystem import RUNTIME, SEALED, STRUCTURAL, Definitions, Type

SCALARS = {
    "Nil": "null",
    "Bool": "boolean",
    "Int": "integer",
    "Float": "number",
    "String": "string",
}
KINDS = {type(None): "null", bool: "boolean", str: "string", list: "array", dict: "object"}


def satisfies(value: Any, schema: Any) -> bool:
    if not isinstance(schema, dict):
        return schema is not False
    wanted = schema.get("type")
    if wanted and _kinds(value).isdisjoint([wanted] if isinstance(wanted, str) else wanted):
        return False
    if isinstance(value, list):
        return all(satisfies(item, schema.get("items")) for item in value)
    if isinstance(value, dict):
        known, other = schema.get("properties", {}), schema.get("additionalProperties")
        return all(name in value for name in schema.get("required", ())) and all(
            satisfies(item, known.get(name, other)) for name, item in value.items()
        )
    return True


def _kinds(value: Any) -> set[str]:
    if type(value) in KINDS:
        return {KINDS[type(value)]}
    return {"number", "integer"} if value == int(value) else {"number"}


def result_schema(result: Type, definitions: Definitions) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, fields in definitions.records.items():
        if name != RUNTIME.name:
            named[name] = _record(fields)
    for name, cases in definitions.unions.items():
        named[name] = {"oneOf": [_case(case, fields=_record(cases[case])) for case in cases]}
    return _describe(result) | ({"$defs": named} if named else {})


def _describe(described: Type) -> dict[str, Any]:
    if described.name in SCALARS:
        return {"type": SCALARS[described.name]}
    if described.name == STRUCTURAL:
        return _record({field.name[1:]: field.args[0] for field in described.args})
    if described.name in (*SEALED, "Bytes") or described.name.startswith("("):
        return {"not": {}}
    inner = [_describe(argument) for argument in described.args]
    match described.name:
        case "Json":
            return {}
        case "List":
            return {"type": "array", "items": inner[0]}
        case "Map":
            return {"type": "object", "additionalProperties": inner[0]}
        case "Option":
            return {"oneOf": [_case("none"), _case("some", value=inner[0])]}
        case "Result":
            return {"oneOf": [_case("ok", value=inner[0]), _case("err", value=inner[1])]}
    return {"$ref": f"#/$defs/{described.name}"}


def _record(fields: dict[str, Type]) -> dict[str, Any]:
    return _closed({name: _describe(field) for name, field in fields.items()})


def _case(name: str, **payload: Any) -> dict[str, Any]:
    return _closed({"case": {"const": name}, **payload})


def _closed(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
