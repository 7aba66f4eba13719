"""The `loop` family's methods, for a library that can only run an agent from start to end.

Such a library has no pause, no restart and no ledger, so those methods are unsupported.
"""

import asyncio
import uuid
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from harnesscheck.adapter import Adapter, Unsupported
from harnesscheck.protocol import loop

Json = dict[str, Any]


@dataclass
class Project:
    """The parameters of `loop/configure`."""

    params: Json

    def spec(self, kind: str, name: str) -> Json:
        for manifest in self.params["manifests"]:
            if (manifest["kind"], manifest["metadata"]["name"]) == (kind, name):
                return dict(manifest["spec"])
        raise Unsupported(f"the library loads no manifests, so it cannot miss the {kind} {name}")

    def prompt(self, role: Json) -> str:
        path = Path(self.params["config_dir"], role["systemPromptFile"])
        if not path.exists():
            raise Unsupported(f"the library reads no prompt files, so it cannot miss {path.name}")
        return path.read_text("utf-8-sig")

    def api_key(self, model: Json) -> str:
        return str(self.params["env"][model["apiKeyEnv"]])

    def servers(self, role: Json) -> dict[str, tuple[str, dict[str, str]]]:
        """The URL and the headers of each MCP server that an agent or a subagent lists."""
        return {
            name: (server["url"], {"Authorization": f"Bearer {server['token']}"})
            for name, server in self.params["mcp_servers"].items()
            if f"mcp:{name}" in role["tools"]
        }

    def submit_schema(self, agent: Json, choose: loop.Choose | None) -> Json:
        artifact = self.spec("Schema", agent["writes"])
        definitions = {"$defs": artifact.pop("$defs")} if "$defs" in artifact else {}
        fields = {"artifact": artifact}
        if choose:
            targets = {"type": "string", "enum": choose["targets"]}
            least = max(choose["min"], 1)
            fields["route"] = {
                "type": "array",
                "items": targets,
                "minItems": least,
                "uniqueItems": True,
            }
        whole = {"title": "submit", "type": "object", "properties": fields, "required": [*fields]}
        return whole | definitions


def briefing(agent: Json, start: loop.StartParams) -> str:
    return "\n\n".join([*(start["inputs"][name] for name in agent["reads"]), *start["feedback"]])


def completed(submitted: Json) -> loop.AwaitResult:
    return {
        "state": "completed",
        "artifact": submitted.get("artifact"),
        "route": submitted.get("route"),
    }


# Runs an agent, given the parameters of `loop/start`, and gives its last status.
Runner = Callable[[Project, loop.StartParams], Coroutine[None, None, loop.AwaitResult]]


def serve(package: str, run: Runner, spellings: Json) -> None:
    adapter = Adapter(package, version(package), {"loop": {}})
    project = Project({})
    tasks: dict[str, asyncio.Task[loop.AwaitResult]] = {}

    @adapter.on("loop/configure")
    def configure(params: loop.ConfigureParams) -> loop.ConfigureResult:
        nonlocal project
        project = Project(dict(params))
        return {"tools": spellings}

    @adapter.on("loop/start")
    async def start(params: loop.StartParams) -> loop.StartResult:
        activation = uuid.uuid4().hex
        tasks[activation] = asyncio.create_task(run(project, params))
        return {"activation": activation}

    @adapter.on("loop/await")
    async def status(params: loop.AwaitParams) -> loop.AwaitResult:
        task = tasks[params["activation"]]
        await asyncio.wait([task], timeout=params["timeout_ms"] / 1000)
        return task.result() if task.done() else {"state": "running"}

    @adapter.on("loop/close")
    async def close(_: loop.CloseParams) -> None:
        while tasks:
            tasks.popitem()[1].cancel()

    adapter.serve()
