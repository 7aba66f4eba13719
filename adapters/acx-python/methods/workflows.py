"""Workflows and Agent Graphs."""

from pathlib import Path
from typing import TypeVar

from harnesscheck.protocol import acx

from acx_host.documents import Refusal, Tampered, parse_time
from acx_host.proofs.levels import Issuers
from acx_host.signing import Signer
from acx_host.trust import read_registry
from acx_host.workflows import authoring, checking, staffing, walking
from acx_host.workflows.conditions import Condition
from acx_host.workflows.graph import Graph
from acx_host.workflows.routing import Router
from acx_host.workflows.workflow import Workflow

from . import adapter, may_refuse

Body = TypeVar("Body", Workflow, Graph)


@adapter.on("acx/check_document")
@may_refuse
def check_document(params: acx.CheckDocumentParams) -> acx.CheckDocumentResult:
    registry = params.get("registry")
    try:
        document = checking.check_document(
            Path(params["document"]).read_bytes(),
            params["publish"],
            read_registry(Path(registry)) if registry else None,
            parse_time(params["now"]),
        )
    except Tampered as refusal:
        return {"accepted": False, "reasons": [str(refusal)], "trust": "tampered"}
    if document.trust is None:
        return {"accepted": True}
    return {"accepted": True, "trust": document.trust, "digest": document.digest}


@adapter.on("acx/sign_document")
@may_refuse
def sign_document(params: acx.SignDocumentParams) -> acx.SignDocumentResult:
    signed = authoring.sign_document(
        Path(params["document"]).read_bytes(),
        params["publisher_id"],
        Signer(params["signing_key_pem"]),
        parse_time(params["signed_at"]),
    )
    Path(params["out"]).write_bytes(signed)
    return {"accepted": True}


@adapter.on("acx/remix")
@may_refuse
def remix(params: acx.RemixParams) -> acx.RemixResult:
    draft = authoring.remix(Path(params["document"]).read_bytes(), params["id"], params["version"])
    Path(params["out"]).write_bytes(draft)
    return {"accepted": True}


@adapter.on("acx/staff")
@may_refuse
def staff(params: acx.StaffParams) -> acx.StaffResult:
    workflow, _ = _load(params["document"], Workflow)
    team = staffing.staff(
        workflow,
        (Path(path).read_bytes() for path in params["cartridges"]),
        Issuers(params["issuers"]["keys"], params["issuers"]["status_lists"]),
        parse_time(params["now"]),
    )
    return {"accepted": True, "team": team}


@adapter.on("acx/evaluate")
@may_refuse
def evaluate(params: acx.EvaluateParams) -> acx.EvaluateResult:
    condition = Condition.from_json(params["condition"])
    return {"accepted": True, "holds": condition.holds(params["variables"], params["available"])}


@adapter.on("acx/walk")
@may_refuse
def walk(params: acx.WalkParams) -> acx.WalkResult:
    workflow, _ = _load(params["document"], Workflow)
    visits = {task.id: iter(params["results"].get(task.id, [])) for task in workflow.tasks}
    run = walking.walk(workflow, lambda task: next(visits[task.id], {}), params["approved"])
    return {"accepted": True, "tasks": run.tasks, "ended_by": run.ended_by}


@adapter.on("acx/route")
@may_refuse
def route(params: acx.RouteParams) -> acx.RouteResult:
    router = Router(*_load(params["document"], Graph))
    for event in params["events"]:
        router.offer(event)
    delivered = [event.event_id for event in router.delivered]
    return {"accepted": True, "delivered": delivered, "converged": router.converged}


def _load(path: str, kind: type[Body]) -> tuple[Body, str]:
    document = checking.check_document(Path(path).read_bytes())
    if not isinstance(document.body, kind):
        raise Refusal(f"the document is no {kind.artifact_type}")
    return document.body, document.digest
