"""OCI images."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host import image
from acx_host.cartridge import load_cartridge
from acx_host.documents import Refusal

from . import adapter


@adapter.on("acx/write_image")
def write_image(params: acx.WriteImageParams) -> acx.WriteImageResult:
    try:
        image.write_image(
            load_cartridge(Path(params["cartridge"]).read_bytes()),
            params["tag"],
            Path(params["out"]),
        )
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
