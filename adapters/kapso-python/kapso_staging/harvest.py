"""Copies a campaign into the trajectory store."""

import shutil
from pathlib import Path

import yaml

from .campaign import Campaign
from .records import Identity

_LEFT_OUT = (".claude", ".agents", ".codex", ".git")


def harvest(campaign: Campaign, learner: Identity | None, store: Path, bundle: Path) -> None:
    """Make a bundle. The copy is under `campaign/`, so staging at the root replaces none of it."""

    def left_out(folder: str, names: list[str]) -> list[str]:
        return [n for n in names if n in _LEFT_OUT or Path(folder, n) in (store, bundle)]

    shutil.copytree(campaign.root, bundle / "campaign", symlinks=True, ignore=left_out)
    built = campaign.records.launch()["harness"]
    trajectory = {"harness": built}
    if learner and built and learner["hash"] != built["hash"]:
        trajectory["learning_harness"] = learner
    (bundle / "trajectory.yaml").write_text(yaml.safe_dump(trajectory), encoding="utf-8")
