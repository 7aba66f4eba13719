"""Verifying a cartridge, and what is read from one."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host import trust
from acx_host.cartridge import load_cartridge
from acx_host.contents import skills
from acx_host.documents import Tampered, parse_time

from . import adapter, may_refuse


@adapter.on("acx/verify")
@may_refuse
def verify(params: acx.VerifyParams) -> acx.VerifyResult:
    registry = params.get("registry")
    try:
        cartridge = load_cartridge(
            Path(params["cartridge"]).read_bytes(),
            trust.read_registry(Path(registry)) if registry else None,
            parse_time(params["now"]),
            params.get("local_keyid"),
        )
    except Tampered as refusal:
        return {"accepted": False, "reasons": [str(refusal)], "trust": "tampered"}
    return {"accepted": True, "trust": cartridge.trust, "rom_digest": cartridge.rom_digest}


@adapter.on("acx/read_registry")
@may_refuse
def read_registry(params: acx.ReadRegistryParams) -> acx.ReadRegistryResult:
    trust.read_registry(Path(params["registry"]))
    return {"accepted": True}


@adapter.on("acx/install_skills")
@may_refuse
def install_skills(params: acx.InstallSkillsParams) -> acx.InstallSkillsResult:
    cartridge = load_cartridge(Path(params["cartridge"]).read_bytes())
    skills.install_skills(cartridge.skills, Path(params["into"]))
    return {
        "accepted": True,
        "skills": [{"name": s.name, "description": s.description} for s in cartridge.skills],
    }
