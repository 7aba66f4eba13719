"""Learns from a campaign: a harvest, a mining run and an update run."""

import shlex
import uuid
from pathlib import Path

from kapso_check.harness import Harness

from . import files, loading
from .campaign import Campaign
from .harvest import harvest
from .records import identity
from .session import Session
from .staging import ROOT_VARIABLE, stage


def learn(campaign: Campaign, directory: Path) -> tuple[Path, Path]:
    """Do `kapso learn`, and return the bundle and the workers' launcher."""
    harness = loading.after_build(campaign, "learning")
    key = uuid.uuid4().hex[:12]
    bundle = directory / "trajectories" / key
    harvest(campaign, identity(harness), directory, bundle)
    _mine(campaign, harness, bundle, directory / "learning/mining" / key)
    return bundle, _update(campaign, harness, bundle, directory / f"learning/runs/lr_{key}")


def _mine(campaign: Campaign, harness: Harness | None, bundle: Path, run: Path) -> None:
    harvested = set(bundle.iterdir())
    try:
        staged = stage(campaign, harness, "learning", campaign.host, bundle)
        lead = Session(campaign, staged, "mining_lead", "lead", owner=run)
        lead.run("Report the lessons of the trajectory in this directory. Write nothing here.")
    finally:
        for path in set(bundle.iterdir()) - harvested:
            files.remove(path)


def _update(campaign: Campaign, harness: Harness | None, bundle: Path, run: Path) -> Path:
    run.mkdir(parents=True)
    staged = stage(campaign, harness, "learning", "codex", run)
    worker = Session(campaign, staged, "worker", "workers", owner=run)
    launcher = run / "crew/start-worker"
    _write_launcher(launcher, worker)
    task = f"Draft an update from the trajectory in {bundle}."
    if harness:
        guidance = launcher.with_name("harness-guidance.md")
        files.put(guidance, staged.guidance.encode())
        task = f"Read {guidance} first. {task}"
    staged = stage(campaign, harness, "learning", campaign.host, run)
    lead = Session(campaign, staged, "update_lead", "lead", owner=run)
    lead.run(
        f"Plan an update from {bundle}. {launcher} starts a worker on the prompt on its stdin."
    )
    worker.start([str(launcher)], task)
    return launcher


def _write_launcher(launcher: Path, worker: Session) -> None:
    """The servers' variables come from the caller's environment, so the file holds no secret."""
    lines = ["#!/bin/sh", f"cd {shlex.quote(str(worker.staged.directory))} || exit"]
    if root := worker.staged.env.get(ROOT_VARIABLE):
        lines.append(f"export {ROOT_VARIABLE}={shlex.quote(root)}")
    lines.append(f'exec {shlex.join(worker.command())} "$@"\n')
    files.put(launcher, "\n".join(lines).encode())
    launcher.chmod(0o755)
