"""A tool server, before it is put in a host's form."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from kapso_check.credentials import variable


@dataclass(frozen=True)
class Server:
    """Has a `command` with its arguments, or a `url`. `values` is its `env` or its `headers`."""

    command: list[str] = field(default_factory=list)
    cwd: str | None = None
    url: str | None = None
    values: dict[str, str] = field(default_factory=dict)

    def references(self) -> dict[str, str]:
        """Return the variable of each key whose value is `${NAME}`."""
        return {key: name for key, value in self.values.items() if (name := variable(value))}

    def literals(self) -> dict[str, str]:
        """Return the other values."""
        return {key: value for key, value in self.values.items() if not variable(value)}

    def command_after(self, step: str) -> list[str]:
        """Return a command that first takes a step in a shell, for what a host cannot set."""
        return ["/bin/sh", "-c", f'{step} && exec "$@"', "sh", *self.command]


def parse_server(definition: dict[str, Any], root: Path) -> Server:
    """Read a checked entry of `mcp.json`, and expand `${PLUGIN_ROOT}`."""
    if "url" in definition:
        return Server(url=definition["url"], values=definition.get("headers", {}))
    words = (definition.get("cwd", ""), definition["command"], *definition.get("args", []))
    cwd, *command = (word.replace("${PLUGIN_ROOT}", str(root)) for word in words)
    return Server(command, cwd or None, values=definition.get("env", {}))
