"""The connection to the host's MCP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx2
from mcp import ClientSession
from mcp.client.streamable_http import streamable_http_client
from mcp_types import PaginatedRequestParams, Tool


@dataclass(frozen=True)
class ToolServer:
    session: ClientSession
    revision: str
    tools: list[Tool]


@asynccontextmanager
async def connect(url: str, token: str) -> AsyncIterator[ToolServer]:
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, timeout=httpx2.Timeout(30, read=None)) as http,
        streamable_http_client(url, http_client=http, keep_open_on_network_error=True) as streams,
        ClientSession(*streams, validate_tool_results=False) as session,
    ):
        revision = (await session.initialize()).protocol_version
        page = await session.list_tools()
        tools = list(page.tools)
        while page.next_cursor is not None:
            page = await session.list_tools(params=PaginatedRequestParams(cursor=page.next_cursor))
            tools += page.tools
        yield ToolServer(session, revision, tools)
