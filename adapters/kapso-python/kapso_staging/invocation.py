"""What is asked of a host, and how that host is then started."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .contents import Contents
from .servers import Server

Files = dict[str, bytes | Path]
"""For each path in a session directory, a file's bytes or a link's target."""


@dataclass(frozen=True)
class Request:
    """A session's needs. `servers` includes the engine's own."""

    directory: Path
    contents: Contents
    servers: dict[str, Server]
    tool_timeout_seconds: int
    web: bool


@dataclass(frozen=True)
class Invocation:
    """A host's files, arguments and added variables. `servers` is in that host's own form."""

    files: Files
    arguments: list[str]
    servers: dict[str, dict[str, Any]]
    tool_timeout_seconds: int
    env: dict[str, str] = field(default_factory=dict)
    allowed_tools: list[str] = field(default_factory=list)
    disallowed_tools: list[str] = field(default_factory=list)
