"""Verifying a cartridge, and what is read from one."""

from pathlib import Path

from harnesscheck.adapter import Unsupported
from harnesscheck.protocol import acx

from acx_host.cartridge import load_cartridge
from acx_host.documents import Refusal, Tampered

from . import adapter


@adapter.on("acx/verify")
def verify(params: acx.VerifyParams) -> acx.VerifyResult:
    if params.get("registry"):
        raise Unsupported("the host reads no trust registry")
    try:
        cartridge = load_cartridge(Path(params["cartridge"]).read_bytes())
    except Tampered as refusal:
        return {"accepted": False, "reasons": [str(refusal)], "trust": "tampered"}
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True, "trust": "portable", "rom_digest": cartridge.rom_digest}
