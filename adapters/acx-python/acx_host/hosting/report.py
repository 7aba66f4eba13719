"""The OperatorCommandReport (§9.4)."""

from typing import Any

from ..policy import Action, Event

_OUTCOMES: dict[Event, str] = {
    "completed": "completed",
    "pr_ready": "handoff",
    "needs_input": "needs-input",
}


def make_report(
    event: Event, action: Action, verified: bool, failed_commands: list[str]
) -> dict[str, Any]:
    goes_on = action == "report_continue"
    outcome = "progressed" if goes_on else _OUTCOMES.get(event, "blocked")
    blockers = [f"The loop ended by {event}."] if outcome == "blocked" else []
    return {
        "outcome": outcome,
        "quality": "verified" if verified else "unverified",
        "confidence": "high" if verified else "low",
        "artifacts": [],
        "learnings": [],
        "blockers": blockers + [f"`{command}` failed." for command in failed_commands],
        "nextAction": action,
        "recommendedFollowUp": None,
        "userAttentionRequired": action == "await_human" or outcome in ("blocked", "needs-input"),
    }
