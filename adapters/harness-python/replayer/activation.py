"""Binds a package and freezes all that its Evaluation will need (Harness §5.2 and §5.3)."""

from typing import Any

from .admission import admit
from .catalog import Catalog
from .checker import Rules
from .deployment import Deployment
from .envelope import read_envelope
from .failure import Failure
from .functions import interfaces
from .ir import named_tools
from .syntax import canonical


def make_plan(
    identity: str, request: dict[str, Any], catalog: Catalog, deployment: Deployment, rules: Rules
) -> dict[str, Any]:
    reference, objective = request.get("package"), request.get("objective")
    package = catalog.resolve(reference) if reference else catalog.default(objective)
    envelope = read_envelope(package.program, package.tools)
    program, definitions, exports = admit(package.program, envelope, package.functions, rules)

    # The entry's tools are already within the manifest's.
    ceiling = envelope.tools
    if request.get("lease") is not None:
        ceiling = ceiling.intersection(request["lease"])
    scope = deployment.scope(ceiling)
    for name, span in named_tools(program).items():  # Yao Core §8.2
        if name not in scope:
            message = f"`{name}` is missing or not allowed"
            raise Failure("denied-capability", "not-allowed", message, span)

    return {
        "binding": {
            "evaluation": identity,
            "id": package.id,
            "version": package.version,
            "hash": package.hash,
            "inherited_from": None if reference else objective,
        },
        "owner": package.owner,
        "ceiling": scope,
        "input": request["input"],
        "contract": package.contract,
        "mind": package.mind,
        "source": canonical(package.program),
        "program": program,
        "definitions": definitions,
        "exports": exports,
        "interfaces": interfaces(package.functions),
        # Runtime Profile §4
        "runtime": {
            "agent": _reference("Agent", catalog.agent),
            "evaluation": _reference("Evaluation", identity),
            "context": _reference("Context", catalog.agent),
            "objective": _optional("Objective", objective),
            "harness": _optional("HarnessBinding", identity),
            "capabilities": _reference("CapabilitySet", identity),
            "principal": _optional("Principal", deployment.principal),
            "execution_target": _optional("ExecutionTarget", None),
        },
    }


def _reference(kind: str, identity: str) -> dict[str, str]:
    return {"ref": kind, "id": identity}


def _optional(kind: str, identity: str | None) -> dict[str, Any]:
    if identity is None:
        return {"case": "none"}
    return {"case": "some", "value": _reference(kind, identity)}
