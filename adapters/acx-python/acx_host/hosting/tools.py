"""Calls to the bound tools, within the limits on commands (§9.5)."""

import asyncio
from dataclasses import dataclass
from typing import Any

from mcp import MCPError
from mcp_types import TextContent

from ..limits import Limits
from ..requirements import EXECUTE
from .handshake import Handshake


@dataclass(frozen=True)
class ToolResult:
    text: str
    failed: bool


class BoundTools:
    def __init__(self, handshake: Handshake, limits: Limits | None) -> None:
        bound = [(each.contract.role, each.tool) for each in handshake.bindings if each.tool]
        self.by_name = {tool.name: tool for _, tool in bound}
        self._execute = next(tool.name for role, tool in bound if role == EXECUTE)
        self._session = handshake.server.session
        self._seconds = limits.timeouts.seconds if limits else None
        self._most_commands = limits.concurrency.commands if limits else 1
        self._slots = asyncio.Semaphore(self._most_commands)

    async def run_command(self, command: str) -> ToolResult:
        return await self.call(self._execute, {"command": command})

    async def call(self, name: str, arguments: dict[str, Any]) -> ToolResult:
        if name not in self.by_name:
            return ToolResult(f"No role is bound to a tool named {name}.", failed=True)
        if name != self._execute:
            return await self._send(name, arguments, None)
        if self._most_commands == 0:
            return ToolResult("The resource limits allow no command.", failed=True)
        async with self._slots:
            return await self._send(name, arguments, self._seconds)

    async def _send(self, name: str, arguments: dict[str, Any], seconds: int | None) -> ToolResult:
        try:
            result = await self._session.call_tool(name, arguments, seconds)
        except MCPError as error:
            return ToolResult(f"The call failed: {error}", failed=True)
        texts = [block.text for block in result.content if isinstance(block, TextContent)]
        return ToolResult("\n".join(texts).strip() or "No output.", result.is_error)
