"""The `loop` family's methods, for a library that can only run an agent from start to end.

Such a library has no pause, no restart and no ledger, so those methods are unsupported.
"""

import asyncio
import json
import sys
import uuid
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Unsupported(Exception):
    """The library has nothing to which this could be translated."""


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

    def submit_schema(self, agent: Json, choose: Json | None) -> Json:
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


def briefing(agent: Json, start: Json) -> str:
    return "\n\n".join([*(start["inputs"][name] for name in agent["reads"]), *start["feedback"]])


def completed(submitted: Json) -> Json:
    return {
        "state": "completed",
        "artifact": submitted.get("artifact"),
        "route": submitted.get("route"),
    }


# Runs an agent, given the parameters of `loop/start`, and gives its last status.
Starter = Callable[[Project, Json], Coroutine[None, None, Json]]


class Adapter:
    def __init__(self, package: str, start: Starter, spellings: Json) -> None:
        self.package, self.start, self.spellings = package, start, spellings
        self.project = Project({})
        self.runs: dict[str, asyncio.Task[Json]] = {}

    async def answer(self, method: str, params: Json) -> Json:
        match method:
            case "initialize":
                return {
                    "protocol_version": 1,
                    "implementation": {"name": self.package, "version": version(self.package)},
                    "families": {"loop": {}},
                }
            case "loop/configure":
                self.project = Project(params)
                return {"tools": self.spellings}
            case "loop/start":
                activation = uuid.uuid4().hex
                self.runs[activation] = asyncio.create_task(self.start(self.project, params))
                return {"activation": activation}
            case "loop/await":
                run = self.runs[params["activation"]]
                await asyncio.wait([run], timeout=params["timeout_ms"] / 1000)
                return run.result() if run.done() else {"state": "running"}
            case "loop/close":
                while self.runs:
                    self.runs.popitem()[1].cancel()
                return {}
        raise Unsupported(f"{self.package} has nothing like {method}")

    async def serve(self) -> None:
        while line := await asyncio.to_thread(sys.stdin.readline):
            request = json.loads(line)
            try:
                reply = {"result": await self.answer(request["method"], request["params"])}
            except Unsupported as why:
                reply = {"error": {"code": -32601, "message": str(why)}}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
