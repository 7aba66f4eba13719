"""An Evaluation's portable records, and the verification that follows from them (Harness §9)."""

from typing import Any

from . import NAME
from .evaluation import Evaluation


def runtime_outcome(evaluation: Evaluation, ending: dict[str, Any]) -> dict[str, Any]:
    return {
        "outcome_id": f"{evaluation.id}/outcome",
        "scope": evaluation.id,
        "producer": NAME,
        "authority_class": "runtime",
        "status": ending["state"],
        "terminal": True,
        "value": ending.get("value"),
        "evidence_refs": list(evaluation.records.section("evidence")),
        "asserted_at_node": f"{evaluation.id}/end",
    }


def verification_status(evaluation: Evaluation) -> str:
    entries = evaluation.records.section("result").values()
    withdrawn = {entry.get("invalidates") for entry in entries}
    found = [entry["result"] for entry in entries if "invalidates" not in entry]
    last = {result["verifier"]: result for result in found}.values()
    passes = [
        result["status"] == "pass" and result["verifier_result_id"] not in withdrawn
        for result in last
    ]
    return "verified" if passes and all(passes) else "unverified"


def export(evaluation: Evaluation | None) -> dict[str, Any]:
    if evaluation is None:
        return {
            "format": 1,
            "binding": None,
            "evidence": [],
            "outcomes": [],
            "verifier_results": [],
        }
    kinds = ("evidence", "outcome", "result", "end")
    evidence, claimed, results, ends = evaluation.records.sections(*kinds)
    outcomes = [_described(outcome, "unverified") for outcome in claimed.values()]
    if "program" in ends:
        ending = evaluation.ending() or {}
        is_complete = ending.get("state") == "completed"
        verification = verification_status(evaluation) if is_complete else "unverified"
        outcome = runtime_outcome(evaluation, ends["program"])
        outcomes.append(_described(outcome, verification) | {"failure": ending.get("failure")})
    return {
        "format": 1,
        "binding": evaluation.plan["binding"],
        "evidence": list(evidence.values()),
        "outcomes": outcomes,
        "verifier_results": list(results.values()),
    }


def _described(outcome: dict[str, Any], verification: str) -> dict[str, Any]:
    limitations = [] if verification == "verified" else ["No Verifier vouches for this Outcome."]
    return {"outcome": outcome, "verification": verification, "limitations": limitations}
