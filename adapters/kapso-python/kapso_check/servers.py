"""Checks one server of `mcp.json`."""

import re
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from . import commands, credentials
from .files import Files

FILE = "mcp.json"
_NAME = re.compile(r"[A-Za-z0-9_-]+")
_RESERVED = "gated-knowledge"


@dataclass
class Server:
    """Checks a definition, and gathers what the server asks of the machine."""

    files: Files
    name: str
    programs: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)

    def check(self, definition: object) -> None:
        """Check the server's name and definition."""
        if not _NAME.fullmatch(self.name):
            self._fail(f"the name must match {_NAME.pattern}")
        if self.name == _RESERVED:
            self._fail("the name is reserved for the engine")
        if not isinstance(definition, dict):
            self._fail("must be an object")
        elif "command" in definition:
            self._stdio(definition)
        elif "url" in definition:
            self._http(definition)
        else:
            self._fail("must have a command or a url")

    def _stdio(self, definition: dict[str, Any]) -> None:
        for key in sorted(definition.keys() - {"command", "args", "env", "cwd"}):
            self._fail(f"'{key}' has no meaning beside a command")
        command, args = definition["command"], definition.get("args", [])
        if isinstance(command, str) and command.strip():
            self.programs.append(command)
        else:
            self._fail("command must be a string that is not blank")
        if not isinstance(args, list) or not all(isinstance(arg, str) for arg in args):
            self._fail("args must be a list of strings")
            args = []
        if not isinstance(definition.get("cwd", ""), str):
            self._fail("cwd must be a string")
        commands.check_root_paths(self.files, FILE, f"server '{self.name}'", self.programs + args)
        self._values("env", definition.get("env", {}))

    def _http(self, definition: dict[str, Any]) -> None:
        for key in sorted(definition.keys() - {"type", "url", "headers"}):
            self._fail(f"'{key}' has no meaning beside a url")
        if definition.get("type", "http") not in ("http", "streamable-http"):
            self._fail("type must be http or streamable-http")
        if not _is_http_url(definition["url"]):
            self._fail("url must be an http or https URL with a host")
        self._values("headers", definition.get("headers", {}))

    def _values(self, section: str, values: object) -> None:
        if not isinstance(values, dict):
            self._fail(f"{section} must be an object")
            return
        for key, value in values.items():
            if not isinstance(value, str):
                self._fail(f"{section}.{key} must be a string")
            elif variable := credentials.variable(value):
                self.variables.append(variable)
            elif fault := credentials.fault(key, value):
                self._fail(f"{section}.{key} {fault}")
            elif credentials.is_opaque(value):
                message = f"server '{self.name}': {section}.{key} is long and opaque"
                self.files.findings.warn(FILE, message)

    def _fail(self, message: str) -> None:
        self.files.findings.fail(FILE, f"server '{self.name}': {message}")


def _is_http_url(url: object) -> bool:
    if not isinstance(url, str) or re.search(r"\s", url):
        return False
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
