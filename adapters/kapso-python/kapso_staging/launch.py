"""Starts or resumes a campaign, up to the end of its setup."""

import time
from dataclasses import asdict

from kapso_check.digest import digest
from kapso_check.errors import OtherError, RunCheckpointIncompatibleError
from kapso_check.harness import Harness

from . import loading, records, repository, statement
from .budget import Budget
from .campaign import Campaign
from .records import Checkpoint, Launch, Setup, describe, identity
from .session import Session
from .staging import stage

_MODULES = ("setup", "ideation", "implementation", "verification", "feedback")
_SETUP_TASK = (
    f"Read {statement.FILE}. Write the domain statement to {statement.DOMAIN_FILE}, and each "
    f"resource under prepared/NAME/. Leave {statement.EVALUATION}/ and {statement.DATA}/ alone."
)


def build(campaign: Campaign, brief: str, budget: Budget) -> None:
    """Do `kapso build`."""
    harness = loading.load(campaign)
    loading.require_needs(harness, _MODULES)
    file = campaign.records.folder / "launch.json"
    if file.exists():
        raise OtherError(f"{campaign.root} has a campaign already: resume it")
    repository.refuse_tracked(campaign, campaign.root, [statement.FILE])
    repository.ignore_staging(campaign)
    launched = identity(harness)
    launch = Launch(harness=launched, brief=brief, budget=asdict(budget), started=time.time())
    records.write(file, launch)
    campaign.records.save(Checkpoint(schema=4, harness=launched, harness_setup=None, nodes=[]))
    statement.compose(campaign)
    _set_up(campaign, harness)


def resume(campaign: Campaign) -> None:
    """Resume with a harness of the launch's hash, wherever it now is."""
    harness = loading.load(campaign)
    then, now = describe(campaign.records.checkpoint()["harness"]), describe(identity(harness))
    if then != now:
        raise RunCheckpointIncompatibleError(
            f"the campaign was launched with {then}, and cannot resume with {now}. "
            f"Resume it with {then}, or build a new campaign."
        )
    loading.require_needs(harness, _MODULES)
    _set_up(campaign, harness)


def _set_up(campaign: Campaign, harness: Harness | None) -> None:
    checkpoint = campaign.records.checkpoint()
    if checkpoint["harness_setup"] or not (harness and harness.has_content("setup")):
        return
    before = _protected_hashes(campaign)
    staged = stage(campaign, harness, "setup", campaign.host, campaign.root)
    (campaign.root / statement.DOMAIN_FILE).parent.mkdir(exist_ok=True)
    timeout = campaign.records.timeout(campaign.machine.setup_minutes)
    cost = Session(campaign, staged, "setup", "harness_setup").run(_SETUP_TASK, timeout=timeout)
    statement.compose(campaign)
    if changed := [
        name for name, sha in _protected_hashes(campaign).items() if sha != before[name]
    ]:
        raise OtherError(f"the setup session changed {' and '.join(changed)}")
    checkpoint["harness_setup"] = Setup(done=True, prepared=campaign.prepared(), cost_usd=cost)
    campaign.records.save(checkpoint)


def _protected_hashes(campaign: Campaign) -> dict[str, str | None]:
    folders = (campaign.root / name for name in (statement.EVALUATION, statement.DATA))
    return {folder.name: digest(folder) if folder.is_dir() else None for folder in folders}
