"""Staging for Claude Code."""

import json
import shlex
from pathlib import Path
from typing import Any

from .invocation import Files, Invocation, Request
from .servers import Server

FOLDER = ".claude"
SKILLS = ".claude/skills"
DELEGATE_ADVICE = "call the Agent tool with the subagent_type"
_HOOKS = ".claude/harness-hooks.json"
_AGENTS = ".claude/harness-agents.json"
_TOOLS = ("Bash", "Edit", "Glob", "Grep", "Read", "Skill", "Write")
_WEB_TOOLS = ["WebFetch", "WebSearch"]


def invocation(request: Request) -> Invocation:
    """Return the files and arguments that give a session its attachments."""
    contents = request.contents
    files: Files = {}
    arguments = ["--print", "--verbose", "--output-format=stream-json", "--strict-mcp-config"]
    allowed = [*_TOOLS, *(f"mcp__{name}" for name in request.servers)]
    if contents.hooks:
        files[_HOOKS] = json.dumps({"hooks": contents.hooks}).encode()
        arguments.append(f"--settings={_HOOKS}")
    if contents.agents:
        agents = {
            name: {"description": agent.description, "prompt": agent.body}
            for name, agent in contents.agents.items()
        }
        files[_AGENTS] = json.dumps(agents).encode()
        arguments.append(f"--agents={_AGENTS}")
        allowed.append("Agent")
    servers = {name: _server(s, request.directory) for name, s in request.servers.items()}
    if servers:
        arguments.append(f"--mcp-config={json.dumps({'mcpServers': servers})}")
    if request.web:
        allowed += _WEB_TOOLS
    else:
        arguments.append(f"--disallowed-tools={','.join(_WEB_TOOLS)}")
    arguments.append(f"--allowed-tools={','.join(allowed)}")
    return Invocation(
        files,
        arguments,
        servers,
        request.tool_timeout_seconds,
        env={"MCP_TOOL_TIMEOUT": str(request.tool_timeout_seconds * 1000)},
        allowed_tools=allowed,
        disallowed_tools=[] if request.web else _WEB_TOOLS,
    )


def _server(server: Server, directory: Path) -> dict[str, Any]:
    """The host expands `${NAME}` itself, and starts every server in the session directory."""
    if server.url:
        return {"type": "http", "url": server.url, "headers": server.values}
    command = server.command
    if server.cwd:
        command = server.command_after(f"cd {shlex.quote(str(directory / server.cwd))}")
    return {"command": command[0], "args": command[1:], "env": server.values}
