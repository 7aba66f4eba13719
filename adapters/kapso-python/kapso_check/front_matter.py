"""Checks skills and agents, which are Markdown files with front matter."""

import re

import yaml

from .files import Files
from .nodes import SPELLED, TEXT, line_of, scalar

# The match keeps the opening fence, which YAML accepts, so that a node's line is the file's.
_BLOCK = re.compile(r"---[ \t]*\n.*?(?=^---[ \t]*$)", re.DOTALL | re.MULTILINE)


def check(files: Files, file: str, name: str) -> None:
    """Check that the front matter has this name, and a description."""
    text = files.text(file)
    if text is None:
        return
    block = _BLOCK.match(text)
    if block is None:
        files.findings.fail(file, "must open with front matter between two --- lines", 1)
        return
    root = files.yaml_mapping(file, block[0])
    if root is None:
        return
    fields = {key.value: value for key, value in root.value if isinstance(key, yaml.ScalarNode)}
    if scalar(fields.get("name"), SPELLED) != name:
        line = line_of(fields["name"]) if "name" in fields else None
        files.findings.fail(file, f"the front matter's name must be '{name}'", line)
    if scalar(fields.get("description"), TEXT) is None:
        files.findings.fail(file, "the front matter lacks a description")
