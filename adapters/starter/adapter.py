"""The adapter that docs/tutorial.md builds."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from harnesscheck.adapter import Adapter, Unsupported
from harnesscheck.protocol import loop

import agent

adapter = Adapter("starter", "0.1.0", {"loop": {}})
project: agent.Json = {}
runs: list[Future[agent.Json]] = []
pool = ThreadPoolExecutor()


@adapter.on("loop/configure")
def configure(params: loop.ConfigureParams) -> None:
    project.update(params)


@adapter.on("loop/start")
def start(params: loop.StartParams) -> loop.StartResult:
    specs = {(it["kind"], it["metadata"]["name"]): it["spec"] for it in project["manifests"]}
    spec = specs["Agent", params["agent"]]
    if spec.get("harness") not in (None, "basic"):
        raise Unsupported("the agent has only the basic loop")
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


@adapter.poll("loop/await")
def status(params: loop.AwaitParams) -> loop.AwaitResult:
    run = runs[int(params["activation"])]
    if not run.done():
        return {"state": "running"}
    try:
        return {"state": "completed", "artifact": run.result()}
    except agent.GaveUp:
        return {"state": "needs_human", "reason": "submit_retries"}
    except OSError as error:
        return {"state": "needs_human", "reason": "harness_failed", "message": str(error)}


@adapter.on("loop/close")
def close(_: loop.CloseParams) -> None:
    runs.clear()


adapter.serve()
