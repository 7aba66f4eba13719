"""Registries and the static Exchange."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host.documents import Refusal
from acx_host.registry import index, layout, site

from . import adapter


@adapter.on("acx/build_index")
def build_index(params: acx.BuildIndexParams) -> acx.BuildIndexResult:
    try:
        index.build_index(Path(params["folder"]))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}


@adapter.on("acx/compare_registries")
def compare_registries(params: acx.CompareRegistriesParams) -> acx.CompareRegistriesResult:
    try:
        layout.compare_registries(Path(params["accepted"]), Path(params["folder"]))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}


@adapter.on("acx/build_site")
def build_site(params: acx.BuildSiteParams) -> acx.BuildSiteResult:
    try:
        site.build_site(Path(params["folder"]), Path(params["out"]))
    except Refusal as refusal:
        return {"accepted": False, "reasons": [str(refusal)]}
    return {"accepted": True}
