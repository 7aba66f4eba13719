"""deepagents as the `deep` harness. It translates names, and adds no behaviour."""

import sys
from pathlib import Path

from harnesscheck.adapter import Unsupported
from harnesscheck.protocol import loop

from deepagents import SubAgent, create_deep_agent
from deepagents.backends import FilesystemBackend
from langchain.agents.structured_output import ToolStrategy
from langchain_core.messages import HumanMessage
from langchain_core.tools import BaseTool
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_openai import ChatOpenAI
from openai import APIError
from pydantic import SecretStr

sys.path.append(str(Path(__file__).parents[1]))
from agent_library import Json, Project, briefing, completed, serve

SPELLINGS = {
    "task": {
        "name": "task",
        "arguments": {"subagent": "subagent_type", "instructions": "description"},
    },
    "ws.read": {"name": "read_file", "arguments": {"path": "file_path"}},
}


def model(project: Project, alias: str) -> ChatOpenAI:
    spec = project.spec("Model", alias)
    if spec["fallbacks"]:
        raise Unsupported("this adapter does not translate fallbacks")
    return ChatOpenAI(
        model=spec["model"],
        base_url=spec["baseUrl"],
        api_key=SecretStr(project.api_key(spec)),
        use_responses_api=False,
    )


async def tools(project: Project, role: Json) -> list[BaseTool]:
    client = MultiServerMCPClient(
        {
            name: {"transport": "streamable_http", "url": url, "headers": headers}
            for name, (url, headers) in project.servers(role).items()
        }
    )
    return await client.get_tools()


async def subagent(project: Project, spec: Json) -> SubAgent:
    translated = SubAgent(
        name=spec["name"],
        description=spec["description"],
        system_prompt=project.prompt(spec),
        tools=await tools(project, spec),
    )
    if "model" in spec:
        translated["model"] = model(project, spec["model"])
    return translated


async def run(project: Project, start: loop.StartParams) -> loop.AwaitResult:
    spec = project.spec("Agent", start["agent"])
    if spec.get("harness") != "deep":
        raise Unsupported("deepagents has one loop")
    if spec["execute"] or spec["workspaceAccess"] == "write" or spec["limits"]["summarizeTokens"]:
        raise Unsupported("this adapter translates neither gates nor summarisation")
    agent = create_deep_agent(
        model(project, spec["model"]),
        await tools(project, spec),
        system_prompt=project.prompt(spec),
        subagents=[await subagent(project, it) for it in spec["subagents"]],
        backend=FilesystemBackend(root_dir=project.params["workspace"], virtual_mode=True),
        response_format=ToolStrategy(project.submit_schema(spec, start.get("choose"))),
    )
    try:
        state = await agent.ainvoke({"messages": [HumanMessage(briefing(spec, start))]})
    except APIError as error:
        return {"state": "needs_human", "reason": "harness_failed", "message": str(error)}
    return completed(state.get("structured_response") or {})


if __name__ == "__main__":
    serve("deepagents", run, SPELLINGS)
