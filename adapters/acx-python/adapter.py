"""Translates the adapter protocol for `acx_host`."""

import json
from pathlib import Path

from harnesscheck.adapter import Adapter, Unsupported
from harnesscheck.protocol import acx

# isort: split
from acx_host import image, overlay
from acx_host.cartridge import Cartridge, load_cartridge
from acx_host.documents import Refusal, Tampered
from acx_host.handshake import Offer, negotiate
from acx_host.limits import read_limits
from acx_host.loop import run_task
from acx_host.mcp_client import connect
from acx_host.policy import Rule
from anthropic import AsyncAnthropic

adapter = Adapter("acx-python", "0.1.0", {"acx": {}})


@adapter.on("acx/verify")
def verify(params: acx.VerifyParams) -> acx.VerifyResult:
    if params.get("registry"):
        raise Unsupported("the host reads no trust registry")
    try:
        cartridge = _load(params["cartridge"])
    except Tampered as refusal:
        return {"accepted": False, "reasons": [str(refusal)], "trust": "tampered"}
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True, "trust": "portable", "rom_digest": cartridge.rom_digest}


@adapter.on("acx/handshake")
async def handshake(params: acx.HandshakeParams) -> acx.HandshakeResult:
    try:
        cartridge = _load(params["cartridge"])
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
        cartridge = _load(params["cartridge"])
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
def add_rule(params: acx.AddRuleParams) -> acx.AddRuleResult:
    try:
        overlay.add_rule(Path(params["cartridge"]), Rule.parse(json.dumps(params["rule"])))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}


@adapter.on("acx/write_image")
def write_image(params: acx.WriteImageParams) -> acx.WriteImageResult:
    try:
        image.write_image(_load(params["cartridge"]), params["tag"], Path(params["out"]))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}


@adapter.on("acx/verify_image")
def verify_image(params: acx.VerifyImageParams) -> acx.VerifyImageResult:
    try:
        image.verify_image(Path(params["layout"]))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}


def _load(path: str) -> Cartridge:
    return load_cartridge(Path(path).read_bytes())


def _offer(host: acx.Offer) -> Offer:
    return Offer.model_validate(
        {
            "grants": host["grants"],
            "model": host["model"],
            "filesystem": host.get("filesystem") or {},
            "network": {"egress": "none", **(host.get("network") or {})},
        }
    )


if __name__ == "__main__":
    adapter.serve()
