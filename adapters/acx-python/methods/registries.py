"""Registries and the static Exchange."""

from pathlib import Path

from harnesscheck.protocol import acx

from acx_host.registry import index, layout, site

from . import adapter, may_refuse


@adapter.on("acx/build_index")
@may_refuse
def build_index(params: acx.BuildIndexParams) -> acx.BuildIndexResult:
    index.build_index(Path(params["folder"]))
    return {"accepted": True}


@adapter.on("acx/compare_registries")
@may_refuse
def compare_registries(params: acx.CompareRegistriesParams) -> acx.CompareRegistriesResult:
    layout.compare_registries(Path(params["accepted"]), Path(params["folder"]))
    return {"accepted": True}


@adapter.on("acx/build_site")
@may_refuse
def build_site(params: acx.BuildSiteParams) -> acx.BuildSiteResult:
    site.build_site(Path(params["folder"]), Path(params["out"]))
    return {"accepted": True}
