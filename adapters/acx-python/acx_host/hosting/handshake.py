"""The negotiation of a cartridge's requirements, and its compliance descriptor (§8.5)."""

from dataclasses import dataclass
from typing import Any

from mcp_types import Tool

from ..cartridge import Cartridge
from ..documents import Document
from ..requirements import Contract, Filesystem, Network, Requirements
from .input_schema import accepts_input
from .mcp_client import ToolServer

_FIRST_REVISION_WITH_STRUCTURED_CONTENT = "2025-06-18"


class ModelFacts(Document):
    tool_use: bool
    context_window_tokens: int
    structured_output: bool


class Offer(Document):
    """What the operator of this host grants to a cartridge."""

    grants: dict[str, list[str]]
    model: ModelFacts
    filesystem: Filesystem
    network: Network


@dataclass(frozen=True)
class Binding:
    contract: Contract
    tool: Tool | None
    scopes: set[str]

    def to_json(self) -> dict[str, Any]:
        return {
            "role": self.contract.role,
            "boundTool": self.tool.name if self.tool else None,
            "scopesGranted": sorted(self.scopes),
            "satisfied": self.tool is not None,
        }


@dataclass(frozen=True)
class Handshake:
    cartridge: Cartridge
    offer: Offer
    server: ToolServer
    bindings: list[Binding]
    unmet: list[str]
    """A JSON Pointer into the harness manifest for each requirement that is not met."""

    def descriptor(self) -> dict[str, Any]:
        return {
            "schemaVersion": "acx.harness.compliance.v1",
            "requirementsHash": self.cartridge.requirements_hash,
            **self._supported(),
            "verdict": "refuse" if self.unmet else "accept",
            "unmet": self.unmet,
        }

    def error(self) -> dict[str, Any] | None:
        if not self.unmet:
            return None
        requested = self.cartridge.requirements.to_json()
        data = {"unmet": self.unmet, "supported": self._supported(), "requested": requested}
        return {"code": -32602, "message": "Unsupported harness", "data": data}

    def _supported(self) -> dict[str, Any]:
        return {
            "protocolRevision": self.server.revision,
            "model": self.offer.model.to_json(),
            "bindings": sorted(
                (binding.to_json() for binding in self.bindings), key=lambda entry: entry["role"]
            ),
            "filesystemGranted": self.offer.filesystem.to_json(),
            "networkGranted": self.offer.network.to_json(),
        }


def negotiate(cartridge: Cartridge, offer: Offer, server: ToolServer) -> Handshake:
    needs = cartridge.requirements
    required = [_bind(contract, offer, server.tools) for contract in needs.required_tools]
    optional = [_bind(contract, offer, server.tools) for contract in needs.optional_tools]
    unmet = _unmet_floors(needs, offer, server.revision) + [
        f"/requiredTools/{position}"
        for position, binding in enumerate(required)
        if binding.tool is None and binding.contract.tier == "required"
    ]
    return Handshake(cartridge, offer, server, required + optional, unmet)


def _bind(contract: Contract, offer: Offer, tools: list[Tool]) -> Binding:
    # §12 has a host ignore the vendor scopes that it does not know. That may leave a
    # contract with none, so a tool must also have some grant.
    known = {scope for scopes in offer.grants.values() for scope in scopes}
    scopes = contract.standard_scopes | known.intersection(contract.capability_scopes)
    fitting = [
        tool
        for tool in tools
        if offer.grants.get(tool.name)
        and scopes.issubset(offer.grants[tool.name])
        and accepts_input(tool.input_schema, contract.input_schema)
    ]
    if not fitting:
        return Binding(contract, None, set())
    least_privileged = min(fitting, key=lambda tool: len(offer.grants[tool.name]))
    return Binding(contract, least_privileged, scopes)


def _unmet_floors(needs: Requirements, offer: Offer, revision: str) -> list[str]:
    structured = revision >= _FIRST_REVISION_WITH_STRUCTURED_CONTENT
    window = offer.model.context_window_tokens
    is_met = {
        "/mcp/minProtocolRevision": revision >= needs.mcp.min_protocol_revision,
        "/mcp/requireStructuredContent": structured or not needs.mcp.require_structured_content,
        "/model/toolUse": offer.model.tool_use or not needs.model.tool_use,
        "/model/minContextWindowTokens": window >= needs.model.min_context_window_tokens,
        "/filesystem/read": set(needs.filesystem.read) <= set(offer.filesystem.read),
        "/filesystem/write": set(needs.filesystem.write) <= set(offer.filesystem.write),
        "/network": _covers(offer.network, needs.network),
    }
    return [pointer for pointer, met in is_met.items() if not met]


def _covers(granted: Network, needed: Network) -> bool:
    if granted.egress == "any" or needed.egress == "none":
        return True
    names = granted.allowlist if granted.egress == "allowlist" else []
    return needed.egress == "allowlist" and set(needed.allowlist) <= set(names)
