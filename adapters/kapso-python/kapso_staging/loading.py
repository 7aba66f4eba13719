"""Loads a campaign's harness, and holds it to what each verb requires."""

from collections.abc import Iterable
from pathlib import Path

from kapso_check import api
from kapso_check.digest import digest
from kapso_check.errors import HarnessError
from kapso_check.harness import Harness

from .campaign import Campaign
from .records import describe, identity


def load(campaign: Campaign) -> Harness | None:
    """Load the harness that the command names, if any."""
    return None if campaign.reference is None else api.load(campaign.reference, campaign.machine)


def as_launched(campaign: Campaign) -> Harness | None:
    """Load the harness of a running build. An edit is reported even if it breaks the checks."""
    launched = campaign.records.launch()["harness"]
    if launched and campaign.reference is not None:
        require_hash(api.resolve(campaign.reference, campaign.machine).path, launched["hash"])
    return load(campaign)


def after_build(campaign: Campaign, module: str) -> Harness | None:
    """Load for `deploy` or `learn`, which take any version of the build's harness, or none."""
    harness, built = load(campaign), campaign.records.launch()["harness"]
    if harness and (built is None or built["name"] != harness.manifest.name):
        loaded = describe(identity(harness))
        raise HarnessError(f"{loaded} is loaded, but the build had {describe(built)}")
    require_needs(harness, [module])
    return harness


def require_needs(harness: Harness | None, modules: Iterable[str]) -> None:
    """Raise if the machine lacks something that these modules need."""
    if harness and (missing := harness.missing_for(modules)):
        raise HarnessError(f"{harness.label()} has unmet needs: {'; '.join(missing)}")


def require_hash(directory: Path, launched: str) -> None:
    """Raise if the harness has changed."""
    if (now := digest(directory)) != launched:
        raise HarnessError(f"the harness's hash is {now}, and at launch it was {launched}")
