"""Gets a verdict on an attempt."""

import json
from pathlib import Path
from typing import TypeGuard

from kapso_check.errors import HarnessError
from kapso_check.harness import Harness

from . import files, repository
from .campaign import Campaign
from .records import Verdict
from .session import Session
from .staging import stage

_SHAPE = (
    "a JSON object with only `verdict` (valid or void), `summary` (one paragraph) and `findings` "
    "(a list of objects with `rule` and `evidence`, at least one if void)"
)


def verify(campaign: Campaign, harness: Harness, branch: str, host: str, output: str) -> Verdict:
    """Run sessions, each in a fresh worktree, until one writes a verdict or none is left."""
    folder = campaign.records.folder / "verification" / branch
    diff, evaluation = folder / "diff.patch", folder / "evaluation_output.txt"
    file = folder / "verdict.json"
    files.remove(file)
    files.put(evaluation, output.encode())
    repository.write_diff(campaign, branch, diff)
    task = f"Verify this attempt from {diff} and {evaluation}. Write {file} as {_SHAPE}."
    for _ in range(campaign.machine.verification_attempts):
        with repository.detached_worktree(campaign, branch) as tree:
            staged = stage(campaign, harness, "verification", host, tree)
            session = Session(campaign, staged, "verification", f"verification/{branch}")
            timeout = campaign.records.timeout(campaign.machine.verification_minutes)
            session.run(task, f"--add-dir={folder}", timeout=timeout)
        if file.exists():
            return _read(file)
    return Verdict(verdict="unverified", summary="No session wrote a verdict.", findings=[])


def _read(file: Path) -> Verdict:
    try:
        document = json.loads(file.read_bytes())
    except (OSError, ValueError) as error:
        raise HarnessError(f"{file} is not JSON: {error}") from error
    if not _is_verdict(document):
        raise HarnessError(f"{file} must be {_SHAPE}")
    return document


def _is_verdict(document: object) -> TypeGuard[Verdict]:
    match document:
        case {"verdict": word, "summary": str(summary), "findings": list(findings), **extra}:
            allowed = ("valid", "void") if findings else ("valid",)
            complete = bool(summary) and all(map(_is_finding, findings))
            return word in allowed and complete and not extra
    return False


def _is_finding(finding: object) -> bool:
    match finding:
        case {"rule": str(), "evidence": str(), **extra}:
            return not extra
    return False
