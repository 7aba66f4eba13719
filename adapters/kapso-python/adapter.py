"""Translates between the adapter protocol and `kapso_check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, cast

from harnesscheck.adapter import Adapter
from harnesscheck.protocol import kapso
from kapso_check import VERSION, api
from kapso_check.errors import KapsoError
from kapso_check.machine import Machine
from kapso_check.manifest import KINDS, MODULES

adapter = Adapter("kapso-python", VERSION, {"kapso": {}})


def machine_of(machine: kapso.Machine) -> Machine:
    """Decode a request's machine. A null config key has its default."""
    config = cast(dict[str, Any], machine.get("config") or {})
    known = {k: config[k] for k in ("store", "page_warning_lines") if config.get(k) is not None}
    return Machine(Path(machine["cwd"]), machine["env"], Path(machine["bundled"]), **known)


def raised(error: KapsoError) -> kapso.Raised:
    """Encode a refusal."""
    name = cast(kapso.ErrorClass, type(error).__name__)
    return {"class": name, "message": str(error), "file": error.file, "line": error.line}


@adapter.on("kapso/check")
def check(params: kapso.CheckParams) -> kapso.CheckResult:
    try:
        report = api.check(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"exit_code": 1, "error": raised(error)}
    findings = [cast(kapso.Finding, asdict(finding)) for finding in report.findings.ordered()]
    return {"exit_code": report.exit_code, "summary": report.summary, "findings": findings}


@adapter.on("kapso/load")
def load(params: kapso.LoadParams) -> kapso.LoadResult:
    try:
        harness = api.load(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"error": raised(error)}
    manifest = harness.manifest
    modules = {m: {kind: manifest.names(m, kind) for kind in KINDS} for m in MODULES}
    return {
        "harness": {
            "name": manifest.name,
            "version": manifest.version,
            "hash": harness.hash,
            "source": harness.source,
            "path": str(harness.path),
            "label": harness.label(),
            "modules": cast(kapso.Modules, modules),
            "has_content": cast(list[kapso.Module], sorted(filter(harness.has_content, MODULES))),
            "missing": harness.missing_for(MODULES),
            "missing_for": harness.missing_for(params["missing_for"]),
        }
    }


@adapter.on("kapso/update")
def update(params: kapso.UpdateParams) -> kapso.UpdateResult:
    try:
        api.update(params["reference"], machine_of(params["machine"]))
    except KapsoError as error:
        return {"error": raised(error)}
    return {}


if __name__ == "__main__":
    adapter.serve()
