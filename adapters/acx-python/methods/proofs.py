"""Namespaces, levels and AgentCards."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host.cartridge import load_cartridge
from acx_host.documents import Refusal, parse_time
from acx_host.proofs import card, levels, namespaces
from acx_host.signing import Signer

from . import adapter, may_refuse


@adapter.on("acx/prove_namespace")
@may_refuse
def prove_namespace(params: acx.ProveNamespaceParams) -> acx.ProveNamespaceResult:
    name, proof = params["publisher_id"], params["proof"]
    if proof["method"] == "dns-txt":
        namespaces.prove_by_dns(
            name, proof["domain"], proof["challenge"], proof["signature"], proof["records"]
        )
    else:
        now = parse_time(params["now"])
        namespaces.prove_by_github(name, proof["token"], proof["audience"], proof["keys"], now)
    return {"accepted": True}


@adapter.on("acx/prove_level")
def prove_level(params: acx.ProveLevelParams) -> acx.ProveLevelResult:
    now = parse_time(params["now"])
    issuers = levels.Issuers(params["issuers"]["keys"], params["issuers"]["status_lists"])
    try:
        cartridge = load_cartridge(Path(params["cartridge"]).read_bytes(), now=now)
        proven = levels.prove_level(cartridge, issuers, now)
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)], "verified": []}
    verified = [capability.task_type for capability in proven.verified]
    return {"accepted": True, "level": proven.level, "tier": proven.tier, "verified": verified}


@adapter.on("acx/make_card")
@may_refuse
def make_card(params: acx.MakeCardParams) -> acx.MakeCardResult:
    cartridge = load_cartridge(Path(params["cartridge"]).read_bytes())
    signer = Signer(params["signing_key_pem"])
    return {"accepted": True, "card": card.make_card(cartridge, params["url"], signer)}
