"""pydantic-ai as the `basic` harness. It translates configuration, and adds no behaviour."""

import sys
from pathlib import Path

from harnesscheck.adapter import Unsupported
from harnesscheck.protocol import loop

from anthropic import AsyncAnthropic
from openai import AsyncOpenAI
from pydantic_ai import Agent, StructuredDict, ToolOutput, UsageLimits
from pydantic_ai.exceptions import UnexpectedModelBehavior, UsageLimitExceeded
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.models import Model
from pydantic_ai.models.anthropic import AnthropicModel
from pydantic_ai.models.fallback import FallbackModel
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
from pydantic_ai.providers.anthropic import AnthropicProvider
from pydantic_ai.providers.openai import OpenAIProvider

sys.path.append(str(Path(__file__).parents[1]))
from agent_library import Project, briefing, completed, serve

API = sys.argv[1] if len(sys.argv) > 1 else "chat"


def model(project: Project, alias: str) -> Model:
    spec = project.spec("Model", alias)
    options = {"base_url": spec["baseUrl"], "api_key": project.api_key(spec), "max_retries": 3}
    if "readTimeoutSeconds" in spec:
        options["timeout"] = spec["readTimeoutSeconds"]
    if API == "messages":
        anthropic = AnthropicProvider(anthropic_client=AsyncAnthropic(**options))
        return AnthropicModel(spec["model"], provider=anthropic)
    openai = OpenAIProvider(openai_client=AsyncOpenAI(**options))
    if API == "responses":
        return OpenAIResponsesModel(spec["model"], provider=openai)
    return OpenAIChatModel(spec["model"], provider=openai)


async def run(project: Project, start: loop.StartParams) -> loop.AwaitResult:
    spec = project.spec("Agent", start["agent"])
    if spec.get("harness", "basic") != "basic" or any(t.startswith("ws.") for t in spec["tools"]):
        raise Unsupported("pydantic-ai has one loop, and no workspace tools")
    first = model(project, spec["model"])
    others = [model(project, it) for it in project.spec("Model", spec["model"])["fallbacks"]]
    submitted = StructuredDict(project.submit_schema(spec, start.get("choose")), validate=True)
    agent = Agent(
        FallbackModel(first, *others) if others else first,
        system_prompt=project.prompt(spec),
        output_type=ToolOutput(submitted, name="submit"),
        retries={"output": spec["limits"]["maxSubmitRetries"]},
        toolsets=[MCPToolset(url, headers=it) for url, it in project.servers(spec).values()],
    )
    limits = UsageLimits(total_tokens_limit=spec["limits"]["maxTokens"])
    try:
        return completed((await agent.run(briefing(spec, start), usage_limits=limits)).output)
    except UsageLimitExceeded as error:
        return {"state": "stopped", "reason": "limit", "message": str(error)}
    except UnexpectedModelBehavior as error:
        return {"state": "needs_human", "reason": "submit_retries", "message": str(error)}
    except Exception as error:  # noqa: BLE001 (whatever the library raises ends the run)
        return {"state": "needs_human", "reason": "harness_failed", "message": str(error)}


if __name__ == "__main__":
    serve("pydantic-ai-slim", run, {})
