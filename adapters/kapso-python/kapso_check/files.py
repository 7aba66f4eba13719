"""Reads a harness's files. A file that cannot be read or parsed gives a failure and `None`."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from .findings import Findings


@dataclass(frozen=True)
class Files:
    """A harness directory under check, with the findings so far."""

    root: Path
    findings: Findings = field(default_factory=Findings)

    def has(self, file: str) -> bool:
        """Whether this is a regular file, or a link to one."""
        return os.path.isfile(self.root / file)

    def children(self, folder: str) -> list[Path]:
        """List a folder, less hidden entries and Python's cache."""
        paths = sorted((self.root / folder).glob("[!.]*"))
        return [path for path in paths if path.name != "__pycache__"]

    def text(self, file: str) -> str | None:
        """Read UTF-8, with any byte-order mark dropped and line ends normalised."""
        try:
            return (self.root / file).read_text(encoding="utf-8-sig")
        except UnicodeDecodeError as error:
            self.findings.unparsable(file, error)
        except OSError as error:
            self.findings.fail(file, f"cannot be read: {error.strerror}")
        return None

    def json_table(self, file: str, key: str) -> dict[str, Any] | None:
        """Read a JSON file of the form `{key: {...}}`, and return the inner object."""
        text = self.text(file)
        if text is None:
            return None
        try:
            document = json.loads(text)
        except json.JSONDecodeError as error:
            self.findings.unparsable(file, error, error.lineno)
            return None
        table = document.get(key) if isinstance(document, dict) else None
        if not isinstance(table, dict):
            self.findings.fail(file, f"expected an object with an object under '{key}'")
            return None
        for extra in sorted(document.keys() - {key}):
            self.findings.fail(file, f"'{extra}' is not allowed beside '{key}'")
        return table

    def yaml_mapping(self, file: str, text: str) -> yaml.MappingNode | None:
        """Parse YAML to nodes, which keep their lines and the spelling of their scalars."""
        try:
            node = yaml.compose(text, Loader=yaml.SafeLoader)
        except yaml.YAMLError as error:
            mark = error.problem_mark if isinstance(error, yaml.MarkedYAMLError) else None
            self.findings.unparsable(file, error, mark.line + 1 if mark else None)
            return None
        if isinstance(node, yaml.MappingNode):
            return node
        self.findings.fail(file, "expected a YAML mapping, with a name and a description", 1)
        return None
