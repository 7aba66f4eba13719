"""The steps of the search: ideas, attempts, their judgement, and delivery."""

from pathlib import Path

from . import loading, records
from .campaign import Campaign
from .records import Node, Verdict
from .session import Session
from .staging import stage
from .verification import verify

_IDEATION_TASKS = {
    "lens_planner": "Choose the angles from which to look for ideas.",
    "member": "Propose ideas for the next attempt.",
    "selector": "Choose the best of the ideas.",
}


def ideate(campaign: Campaign, directory: Path, model: str, role: str, iteration: int) -> None:
    """Run the lens planner, a member or the selector."""
    staged = stage(campaign, loading.as_launched(campaign), "ideation", campaign.host, directory)
    name = f"ideation/iter{iteration}/{f'{campaign.host}_{model}' if role == 'member' else role}"
    session = Session(campaign, staged, role, name, stream=f".kapso/{name}.events.jsonl")
    session.run(_IDEATION_TASKS[role], f"--model={model}")


def implement(campaign: Campaign, directory: Path, model: str, branch: str) -> None:
    """Run an implementation session."""
    harness = loading.as_launched(campaign)
    staged = stage(campaign, harness, "implementation", campaign.host, directory)
    session = Session(campaign, staged, "implementation", branch)
    session.run(f"Implement the chosen idea on {branch}.", f"--model={model}")


def judge(campaign: Campaign, branch: str, host: str, score: float | None, output: str) -> Node:
    """Verify an attempt, show it to the judge, and record it in place of any earlier result."""
    harness, verdict = loading.as_launched(campaign), None
    if score is not None and harness and harness.has_content("verification"):
        verdict = verify(campaign, harness, branch, host, output)
    staged = stage(campaign, harness, "feedback", campaign.host, campaign.root)
    task = f"Judge the attempt on {branch}.\n\n{_render(verdict)}Its evaluation gave:\n\n{output}"
    Session(campaign, staged, "feedback", f"feedback/{branch}").run(task)
    void = verdict is not None and verdict["verdict"] == "void"
    node = Node(branch=branch, score=None if void else score, rejected=void, verification=verdict)
    checkpoint = campaign.records.checkpoint()
    checkpoint["nodes"] = [*(n for n in checkpoint["nodes"] if n["branch"] != branch), node]
    campaign.records.save(checkpoint)
    return node


def parents(campaign: Campaign) -> list[Node]:
    """Return the attempts that have a score, the newest first."""
    nodes = campaign.records.checkpoint()["nodes"]
    return [node for node in reversed(nodes) if node["score"] is not None]


def deliver(campaign: Campaign) -> str | None:
    """Record and return the best branch that may be delivered. The newest wins a tie."""
    best = max(
        filter(_is_deliverable, parents(campaign)), key=lambda n: n["score"] or 0, default=None
    )
    branch = best["branch"] if best else None
    solution = {
        "schema": 3,
        "harness": campaign.records.launch()["harness"],
        "branch": branch,
        "verification": best["verification"] if best else None,
    }
    records.write(campaign.records.folder / "solution.json", solution)
    return branch


def _is_deliverable(node: Node) -> bool:
    return node["verification"] is None or node["verification"]["verdict"] == "valid"


def _render(verdict: Verdict | None) -> str:
    if verdict is None:
        return ""
    findings = "".join(f"* {found['rule']}: {found['evidence']}\n" for found in verdict["findings"])
    return f"Its verdict is {verdict['verdict']}. {verdict['summary']}\n{findings}\n"
