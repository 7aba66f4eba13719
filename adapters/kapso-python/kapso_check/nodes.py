"""Typed access to YAML nodes."""

import yaml

TEXT = ("str",)
SPELLED = ("str", "int", "float", "timestamp")
"""The scalar types that count as text where a name or a version is expected."""


def line_of(node: yaml.Node) -> int:
    """Return the node's first line, counted from 1."""
    return int(node.start_mark.line) + 1


def type_of(node: yaml.Node) -> str:
    """Return the short tag, such as `str`, `null` or `merge`."""
    return str(node.tag).removeprefix("tag:yaml.org,2002:")


def scalar(node: yaml.Node | None, types: tuple[str, ...]) -> str | None:
    """Return a scalar as it was written, if it has one of these types and is not blank."""
    if isinstance(node, yaml.ScalarNode) and type_of(node) in types and node.value.strip():
        return str(node.value)
    return None
