"""The handshake and the loop."""

import json
from pathlib import Path

from harnesscheck.protocol import acx

from acx_host.cartridge import load_cartridge
from acx_host.documents import Refusal
from acx_host.hosting import overlay
from acx_host.hosting.handshake import Offer, negotiate
from acx_host.hosting.loop import run_task
from acx_host.hosting.mcp_client import connect
from acx_host.limits import read_limits
from acx_host.policy import Rule
from anthropic import AsyncAnthropic

from . import adapter, may_refuse


@adapter.on("acx/handshake")
async def handshake(params: acx.HandshakeParams) -> acx.HandshakeResult:
    try:
        cartridge = load_cartridge(Path(params["cartridge"]).read_bytes())
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    host = params["host"]
    async with connect(host["url"], host["token"]) as server:
        agreed = negotiate(cartridge, _offer(host), server)
    return {
        "accepted": not agreed.unmet,
        "reasons": agreed.unmet,
        "descriptor": agreed.descriptor(),
        "error": agreed.error(),
    }


@adapter.on("acx/run")
async def run(params: acx.RunParams) -> acx.RunResult:
    try:
        cartridge = load_cartridge(Path(params["cartridge"]).read_bytes())
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    host, model, limits_path = params["host"], params["model"], params.get("limits")
    limits = read_limits(Path(limits_path)) if limits_path else None
    async with (
        connect(host["url"], host["token"]) as server,
        AsyncAnthropic(base_url=model["base_url"], api_key=model["api_key"]) as client,
    ):
        agreed = negotiate(cartridge, _offer(host), server)
        try:
            outcome = await run_task(agreed, client, model["name"], params["task"], limits)
        except Refusal as refusal:
            return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True, "ended_by": outcome.ended_by, "reports": outcome.reports}


@adapter.on("acx/add_rule")
@may_refuse
def add_rule(params: acx.AddRuleParams) -> acx.AddRuleResult:
    overlay.add_rule(Path(params["cartridge"]), Rule.parse(json.dumps(params["rule"])))
    return {"accepted": True}


def _offer(host: acx.Offer) -> Offer:
    return Offer.model_validate(
        {
            "grants": host["grants"],
            "model": host["model"],
            "filesystem": host.get("filesystem") or {},
            "network": {"egress": "none", **(host.get("network") or {})},
        }
    )
