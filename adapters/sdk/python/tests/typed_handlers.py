"""mypy must accept this file. With `--strict`, it also reports an `ignore` that hides no error."""

from harnesscheck.adapter import Adapter
from harnesscheck.protocol import harness, loop

adapter = Adapter("mine", "1", {"loop": {"limits": {"loop_guard_calls": 3}}})
Adapter("mine", "1", {"loop": {"features": "par"}})  # type: ignore[typeddict-item]


@adapter.on("loop/start")
def sync(params: loop.StartParams) -> loop.StartResult:
    return {"activation": params["ticket"]["id"]}


@adapter.on("loop/await")
async def not_sync(_: loop.AwaitParams) -> loop.AwaitResult:
    return {"state": "completed", "artifact": {"any": ["thing"]}}


@adapter.on("loop/close")
async def nothing_to_report(_: loop.CloseParams) -> None: ...


@adapter.poll("harness/await")
def flattened(_: harness.AwaitParams) -> harness.AwaitResult:
    return {"state": "waiting", "reason": "approval", "approval": "1", "tool": "pay"}


@adapter.on("loop/start")  # type: ignore[arg-type]
def wrong_params(params: loop.AwaitParams) -> loop.StartResult:
    return {"activation": params["activation"]}


@adapter.on("loop/start")  # type: ignore[arg-type]
async def wrong_result(_: loop.StartParams) -> loop.AwaitResult:
    return {"state": "running"}


@adapter.on("loop/start")  # type: ignore[arg-type]
def missing_result(_: loop.StartParams) -> None: ...


@adapter.on("loop/await")
def wrong_state(_: loop.AwaitParams) -> loop.AwaitResult:
    return {"state": "done"}  # type: ignore[typeddict-item]


adapter.on("loop/begin")  # type: ignore[call-overload]
adapter.poll("loop/start")  # type: ignore[call-overload]
