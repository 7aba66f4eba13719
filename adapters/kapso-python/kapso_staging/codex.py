"""Staging for Codex."""

import json
import shlex
from typing import Any

from .invocation import Files, Invocation, Request
from .servers import Server

FOLDER = ".codex"
SKILLS = ".agents/skills"
DELEGATE_ADVICE = "spawn an agent with the role"


def invocation(request: Request) -> Invocation:
    """Return the files and arguments that give a session its attachments."""
    contents = request.contents
    files: Files = {}
    arguments = ["exec", "--json", "--skip-git-repo-check", "--sandbox=workspace-write"]
    settings: dict[str, object] = {"web_search": "live" if request.web else "disabled"}
    if contents.hooks:
        files[".codex/hooks.json"] = json.dumps({"hooks": contents.hooks}).encode()
        arguments.append("--dangerously-bypass-hook-trust")
        # Codex does not read that file in a linked worktree.
        if (request.directory / ".git").is_file():
            settings |= {f"hooks.{event}": entries for event, entries in contents.hooks.items()}
    for name, agent in contents.agents.items():
        file = f".codex/harness-agents/{name}.toml"
        files[file] = f"developer_instructions = {_toml(agent.body)}\n".encode()
        role = {"description": agent.description, "config_file": str(request.directory / file)}
        settings[f"agents.{name}"] = role
    servers = {name: _server(server, request) for name, server in request.servers.items()}
    settings |= {f"mcp_servers.{name}": table for name, table in servers.items()}
    arguments += (f"--config={key}={_toml(value)}" for key, value in settings.items())
    return Invocation(files, arguments, servers, request.tool_timeout_seconds)


def _server(server: Server, request: Request) -> dict[str, Any]:
    references = server.references()
    table: dict[str, Any] = {
        "default_tools_approval_mode": "approve",
        "tool_timeout_sec": request.tool_timeout_seconds,
    }
    if server.url:
        headers = {"http_headers": server.literals(), "env_http_headers": references}
        return table | {"url": server.url, **headers}
    # Codex forwards a variable only under its own name, and two servers may share a key.
    renamed = [f'{shlex.quote(key)}="${name}"' for key, name in references.items() if key != name]
    command = server.command_after(f"export {' '.join(renamed)}") if renamed else server.command
    return table | {
        "command": command[0],
        "args": command[1:],
        "cwd": str(request.directory / (server.cwd or "")),
        "env": server.literals(),
        "env_vars": sorted(set(references.values())),
    }


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{_toml(key)}={_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
