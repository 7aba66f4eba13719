"""Deploys what a campaign built."""

from . import loading
from .campaign import Campaign
from .session import Session
from .staging import stage


def deploy(campaign: Campaign) -> None:
    """Do `kapso deploy`, with one session at the campaign's root."""
    harness = loading.after_build(campaign, "deployment")
    staged = stage(campaign, harness, "deployment", campaign.host, campaign.root)
    Session(campaign, staged, "deployment", "deploy").run("Deploy the campaign's solution.")
