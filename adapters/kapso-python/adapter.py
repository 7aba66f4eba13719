"""Translates between the adapter protocol and the two packages."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from harnesscheck.adapter import Adapter
from harnesscheck.protocol import kapso
from kapso_check import VERSION, api
from kapso_check.errors import KapsoError
from kapso_check.machine import Machine
from kapso_check.manifest import KINDS, MODULES
from kapso_staging import deployment, launch, learning, search
from kapso_staging.budget import Budget
from kapso_staging.campaign import Campaign, Run
from kapso_staging.invocation import Invocation

Verb = Callable[[Campaign, Any], Mapping[str, object] | None]

adapter = Adapter("kapso-python", VERSION, {"kapso": {}})


def machine_of(machine: kapso.Machine) -> Machine:
    """Decode a request's machine. A null config key has its default."""
    config = cast(dict[str, Any], machine.get("config") or {})
    known = {k: config[k] for k in kapso.Config.__annotations__ if config.get(k) is not None}
    return Machine(Path(machine["cwd"]), machine["env"], Path(machine["bundled"]), **known)


def raised(error: KapsoError) -> kapso.Raised:
    """Encode a refusal."""
    name = cast(kapso.ErrorClass, type(error).__name__)
    return {"class": name, "message": str(error), "file": error.file, "line": error.line}


@adapter.on("kapso/check")
def check(params: kapso.CheckParams) -> kapso.CheckResult:
    try:
        report = api.check(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"exit_code": 1, "error": raised(error)}
    findings = [cast(kapso.Finding, asdict(finding)) for finding in report.findings.ordered()]
    return {"exit_code": report.exit_code, "summary": report.summary, "findings": findings}


@adapter.on("kapso/load")
def load(params: kapso.LoadParams) -> kapso.LoadResult:
    try:
        harness = api.load(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"error": raised(error)}
    manifest = harness.manifest
    modules = {m: {kind: manifest.names(m, kind) for kind in KINDS} for m in MODULES}
    return {
        "harness": {
            "name": manifest.name,
            "version": manifest.version,
            "hash": harness.hash,
            "source": harness.source,
            "path": str(harness.path),
            "label": harness.label(),
            "modules": cast(kapso.Modules, modules),
            "has_content": cast(list[kapso.Module], sorted(filter(harness.has_content, MODULES))),
            "missing": harness.missing_for(MODULES),
            "missing_for": harness.missing_for(params["missing_for"]),
        }
    }


@adapter.on("kapso/update")
def update(params: kapso.UpdateParams) -> kapso.UpdateResult:
    try:
        api.update(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"error": raised(error)}
    return {}


def on_campaign(method: str) -> Callable[[Verb], None]:
    """Register a verb. Its result gains the sessions that it ran, and any refusal."""

    def register(verb: Verb) -> None:
        def handle(params: Mapping[str, Any]) -> dict[str, Any]:
            given: kapso.Campaign = params["campaign"]
            campaign = Campaign(
                machine=machine_of(given["machine"]),
                root=Path(given["root"]),
                reference=given.get("harness"),
                host=given["host"],
                program=lambda role: [*given["stand_in"], role],
                web_modules=[module for module, on in given["web"].items() if on],
                gate=given.get("gate"),
            )
            try:
                result = dict(verb(campaign, params) or {})
            except KapsoError as error:
                result = {"error": raised(error)}
            return {**result, "sessions": [session_of(run) for run in campaign.runs]}

        cast(Any, adapter).on(method)(handle)

    return register


def session_of(run: Run) -> kapso.Session:
    """Encode one run of a host."""
    invocation = run.invocation
    return {
        "role": cast(kapso.Role, run.role),
        "timeout_seconds": run.timeout_seconds,
        "allowed_tools": invocation.allowed_tools,
        "disallowed_tools": invocation.disallowed_tools,
        "servers": {name: server_of(s, invocation) for name, s in invocation.servers.items()},
    }


def server_of(table: dict[str, Any], invocation: Invocation) -> dict[str, Any]:
    """Encode a server from the table that its host was given."""
    return {
        **{key: table[key] for key in table.keys() & kapso.Server.__annotations__},
        "headers": table.get("headers", table.get("http_headers")),
        "forwarded": [*table.get("env_vars", []), *table.get("env_http_headers", {}).values()],
        "tool_timeout_seconds": invocation.tool_timeout_seconds,
    }


@on_campaign("kapso/build")
def build(campaign: Campaign, params: kapso.BuildParams) -> None:
    limits = cast(dict[str, Any], params["budget"])
    budget = Budget(**{key: limits.get(key) for key in kapso.Budget.__annotations__})
    launch.build(campaign, params["brief"], budget)


@on_campaign("kapso/resume")
def resume(campaign: Campaign, _params: kapso.ResumeParams) -> None:
    launch.resume(campaign)


@on_campaign("kapso/session")
def session(campaign: Campaign, params: kapso.SessionParams) -> None:
    directory, model = Path(params["directory"]), params["model"]
    if params["role"] == "implementation":
        search.implement(campaign, directory, model, params["branch"])
    else:
        search.ideate(campaign, directory, model, params["role"], params["iteration"])


@on_campaign("kapso/attempt")
def attempt(campaign: Campaign, params: kapso.AttemptParams) -> kapso.AttemptResult:
    node = search.judge(
        campaign, params["branch"], params["host"], params.get("score"), params["evaluation_output"]
    )
    verification = cast(kapso.Verification | None, node["verification"])
    return {"verification": verification, "score": node["score"], "rejected": node["rejected"]}


@on_campaign("kapso/deliver")
def deliver(campaign: Campaign, _params: kapso.DeliverParams) -> kapso.DeliverResult:
    parents = [node["branch"] for node in search.parents(campaign)]
    return {"parents": parents, "delivered": search.deliver(campaign)}


@on_campaign("kapso/deploy")
def deploy(campaign: Campaign, _params: kapso.DeployParams) -> None:
    deployment.deploy(campaign)


@on_campaign("kapso/learn")
def learn(campaign: Campaign, params: kapso.LearnParams) -> kapso.LearnResult:
    bundle, launcher = learning.learn(campaign, Path(params["directory"]))
    return {"bundle": str(bundle), "launcher": str(launcher)}


if __name__ == "__main__":
    adapter.serve()
