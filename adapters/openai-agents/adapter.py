"""The OpenAI Agents SDK as the `basic` harness. It translates, and adds no behaviour."""

import json
import sys
from contextlib import AsyncExitStack
from pathlib import Path

from harnesscheck.adapter import Unsupported
from harnesscheck.protocol import loop

from agents import (
    Agent,
    FunctionTool,
    MaxTurnsExceeded,
    OpenAIResponsesModel,
    Runner,
    StopAtTools,
    set_tracing_disabled,
)
from agents.mcp import MCPServerStreamableHttp
from openai import NOT_GIVEN, APIError, AsyncOpenAI

sys.path.append(str(Path(__file__).parents[1]))
from agent_library import Json, Project, briefing, completed, serve

# The library has no `maxTokens` or `maxSubmitRetries` either, but nearly every case sets those.
ABSENT_LIMITS = ("maxCostUsd", "maxSeconds", "pauseAtPercent", "summarizeTokens")


def require_support(spec: Json, ticket: loop.Ticket) -> None:
    lists_workspace_tools = any(tool.startswith("ws.") for tool in spec["tools"])
    if spec.get("harness", "basic") != "basic" or lists_workspace_tools:
        raise Unsupported("the library's Agent has one loop, and no workspace tools")
    for limit in ABSENT_LIMITS:
        if spec["limits"].get(limit) is not None:
            raise Unsupported(f"the library has nothing like {limit}")
    if ticket.get("max_cost_usd") is not None or ticket.get("max_seconds") is not None:
        raise Unsupported("the library has no limits that runs share")


def model(project: Project, spec: Json) -> OpenAIResponsesModel:
    client = AsyncOpenAI(
        base_url=spec["baseUrl"],
        api_key=project.api_key(spec),
        timeout=spec.get("readTimeoutSeconds") or NOT_GIVEN,
    )
    return OpenAIResponsesModel(spec["model"], client)


def submit_tool(schema: Json, submissions: list[str]) -> FunctionTool:
    async def record(_: object, arguments: str) -> str:
        submissions.append(arguments)
        return "Submitted."

    # Strict mode would change the Schema: it makes every optional field required.
    return FunctionTool("submit", "Submit the artifact.", schema, record, strict_json_schema=False)


async def run(project: Project, start: loop.StartParams) -> loop.AwaitResult:
    spec = project.spec("Agent", start["agent"])
    require_support(spec, start["ticket"])
    alias = project.spec("Model", spec["model"])
    submissions: list[str] = []
    agent = Agent(
        name=start["agent"],
        instructions=project.prompt(spec),
        model=model(project, alias),
        tools=[submit_tool(project.submit_schema(spec, start.get("choose")), submissions)],
        tool_use_behavior=StopAtTools(stop_at_tool_names=["submit"]),
    )
    try:
        async with AsyncExitStack() as connections:
            for name, (url, headers) in project.servers(spec).items():
                # Without the cache, the tools change places whenever the mock lists them anew.
                server = MCPServerStreamableHttp(
                    {"url": url, "headers": headers}, name=name, cache_tools_list=True
                )
                agent.mcp_servers.append(await connections.enter_async_context(server))
            await Runner.run(agent, briefing(spec, start))
        return completed(json.loads(submissions[0]) if submissions else {})
    except MaxTurnsExceeded as error:
        return {"state": "stopped", "reason": "limit", "message": str(error)}
    except Exception as error:
        # Only now, so that a case in which no fallback is needed is still judged.
        if isinstance(error, APIError) and alias["fallbacks"]:
            raise Unsupported(f"the library has no fallbacks to try after: {error}") from error
        return {"state": "needs_human", "reason": "harness_failed", "message": str(error)}


if __name__ == "__main__":
    set_tracing_disabled(True)
    serve("openai-agents", run, {})
