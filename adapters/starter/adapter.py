"""The adapter that docs/tutorial.md builds."""

import json
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import agent
from agent import Json


def initialize(_: Json) -> Json:
    implementation = {"name": "starter", "version": "0.1.0"}
    return {"protocol_version": 1, "implementation": implementation, "families": {"loop": {}}}


methods: dict[str, Callable[[Json], Json]] = {"initialize": initialize}

project: Json = {}
runs: list[Future[Json]] = []
pool = ThreadPoolExecutor()


def configure(params: Json) -> Json:
    project.update(params)
    return {}


def start(params: Json) -> Json:
    specs = {(it["kind"], it["metadata"]["name"]): it["spec"] for it in project["manifests"]}
    spec = specs["Agent", params["agent"]]
    model = specs["Model", spec["model"]]
    inputs = [params["inputs"][name] for name in spec["reads"]]
    run = pool.submit(
        agent.run,
        url=model["baseUrl"],
        key=project["env"][model["apiKeyEnv"]],
        model=model["model"],
        prompt=Path(project["config_dir"], spec["systemPromptFile"]).read_text("utf-8"),
        task="\n".join(inputs + params["feedback"]),
        schema=specs["Schema", spec["writes"]],
        retries=spec["limits"]["maxSubmitRetries"],
    )
    runs.append(run)
    return {"activation": str(len(runs) - 1)}


def status(params: Json) -> Json:
    run = runs[int(params["activation"])]
    if not wait([run], params["timeout_ms"] / 1000).done:
        return {"state": "running"}
    try:
        return {"state": "completed", "artifact": run.result()}
    except agent.GaveUp:
        return {"state": "needs_human", "reason": "submit_retries"}
    except OSError as error:
        return {"state": "needs_human", "reason": "harness_failed", "message": str(error)}


methods |= {"loop/configure": configure, "loop/start": start, "loop/await": status}
methods["loop/close"] = lambda _: {}

for line in sys.stdin:
    request = json.loads(line)
    response: Json = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] in methods:
        response["result"] = methods[request["method"]](request["params"])
    else:
        response["error"] = {"code": -32601, "message": "not supported"}
    print(json.dumps(response), flush=True)
