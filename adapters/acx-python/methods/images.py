"""OCI images."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host import image
from acx_host.cartridge import load_cartridge

from . import adapter, may_refuse


@adapter.on("acx/write_image")
@may_refuse
def write_image(params: acx.WriteImageParams) -> acx.WriteImageResult:
    image.write_image(
        load_cartridge(Path(params["cartridge"]).read_bytes()),
        params["tag"],
        Path(params["out"]),
    )
    return {"accepted": True}


@adapter.on("acx/verify_image")
@may_refuse
def verify_image(params: acx.VerifyImageParams) -> acx.VerifyImageResult:
    image.verify_image(Path(params["layout"]))
    return {"accepted": True}
