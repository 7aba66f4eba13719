"""Host effects (Runtime Profile §5 to §8). Each is keyed by its id, so a retry commits nothing."""

import hashlib
from typing import Any

from . import mind
from .canonical_json import canonical_json
from .evaluation import Evaluation
from .store import Records

OBJECTIVE_STATUSES = {
    "objective.propose-wait": "waiting",
    "objective.propose-completion": "completion-proposed",
}


def perform(evaluation: Evaluation, identity: str, detail: dict[str, Any], argument: Any) -> Any:
    operation = detail["operation"]
    with evaluation.worker.store.lock(evaluation.id):
        evaluation.release_if_ended()
        match operation:
            case "evidence.commit":
                return _commit_evidence(evaluation, identity, argument)
            case "outcome.commit":
                return _commit_outcome(evaluation, identity, argument)
            case "context.propose":
                transaction = argument["transaction"]
                return mind.propose(evaluation.worker.store, evaluation.id, identity, transaction)
        if operation.startswith("objective."):
            return _propose(evaluation, identity, operation, argument)
        view = {"id": argument["id"], **_view(evaluation, argument["ref"], argument["id"])}
        return {name: view[name] for name in detail["fields"]}


def _commit_evidence(evaluation: Evaluation, identity: str, candidate: Any) -> dict[str, str]:
    digest = hashlib.sha256(canonical_json(candidate["value"]).encode()).hexdigest()
    evidence = {
        "evidence_id": identity,
        "kind": candidate["kind"],
        "value": candidate["value"],
        "references": [reference["id"] for reference in candidate["refs"]],
        "content_hash": f"sha256:{digest}",
        "producer": evaluation.plan["binding"]["id"],
        "source": evaluation.id,
        "scope": evaluation.plan["runtime"]["context"]["id"],
        "version": evaluation.plan["binding"]["hash"],
    }
    evaluation.records.put("evidence", identity, evidence)
    return {"ref": "Evidence", "id": identity}


def _commit_outcome(evaluation: Evaluation, identity: str, candidate: Any) -> dict[str, str]:
    outcome = {
        "outcome_id": identity,
        "scope": evaluation.id,
        "producer": evaluation.plan["binding"]["id"],
        "authority_class": "harness",
        "status": candidate["status"],
        "terminal": False,
        "value": candidate["value"],
        "evidence_refs": [reference["id"] for reference in candidate["evidence"]],
        "asserted_at_node": identity,
    }
    evaluation.records.put("outcome", identity, outcome)
    return {"ref": "Outcome", "id": identity}


def _objective(evaluation: Evaluation, name: str) -> Records:
    return evaluation.worker.store.scope(f"objective/{name}")


def _propose(evaluation: Evaluation, identity: str, operation: str, argument: Any) -> Any:
    objective = _objective(evaluation, argument["objective"]["id"])
    objective.put("proposal", identity, {"operation": operation, **argument})
    revision = objective.number("revision", identity)
    return {"proposal_id": identity, "before_revision": revision - 1, "after_revision": revision}


def _view(evaluation: Evaluation, kind: str, identity: str) -> dict[str, Any]:
    plan, binding = evaluation.plan, evaluation.plan["binding"]
    match kind:
        case "Evidence" | "Outcome":
            return dict(evaluation.records.get(kind.lower(), identity))
        case "Evaluation":
            return {"owner": plan["owner"]}
        case "Context":
            version = mind.version(evaluation.worker.store)
            return {"agent": plan["runtime"]["agent"]["id"], "version": version}
        case "HarnessBinding":
            return {**binding, "package": binding["id"], "id": identity}
        case "CapabilitySet":
            tools = evaluation.worker.scope(plan["ceiling"])
            return {"capabilities": ["infer", *(f"(tool {name})" for name in tools)]}
        case "Objective":
            proposals, revisions = _objective(evaluation, identity).sections("proposal", "revision")
            status = "active"
            for proposal in revisions.values():
                status = OBJECTIVE_STATUSES.get(proposals[proposal]["operation"], status)
            return {"status": status, "revision": len(revisions)}
    return {}
