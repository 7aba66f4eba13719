"""The A2A AgentCard of a cartridge (§6.3)."""

import re
from base64 import urlsafe_b64encode
from typing import Any
from urllib.parse import unquote

from ..cartridge import Cartridge
from ..documents import Refusal, canonical
from ..signing import Signer
from .namespaces import domain_of

_EXTENSION = "https://acx.dev/a2a/ext/capability/v1"


def make_card(cartridge: Cartridge, url: str, signer: Signer) -> dict[str, Any]:
    records = [capability.to_json() for capability in cartridge.capabilities]
    publisher = cartridge.signer.publisher_id
    if not publisher:
        raise Refusal("no envelope names the cartridge's publisher")
    titles = {each.artifact_fingerprint: each.title for each in cartridge.records if each.portable}
    name = cartridge.meta["acx.artifact_id"]
    extension: dict[str, Any] = {"uri": _EXTENSION, "params": {"records": records}}
    card = {
        "name": name,
        "description": f"The cartridge {name}, with the ROM {cartridge.rom_digest}.",
        "version": cartridge.meta["acx.artifact_version"],
        "provider": {"organization": publisher, "url": f"https://{domain_of(publisher)}/"},
        "supportedInterfaces": [
            {"url": url, "protocolBinding": "JSONRPC", "protocolVersion": "1.0"}
        ],
        "capabilities": {"extensions": [extension]},
        "defaultInputModes": ["text/plain"],
        "defaultOutputModes": ["text/plain"],
        "skills": [_skill(record, titles) for record in records],
    }
    protected = _encode(canonical({"alg": "EdDSA", "kid": signer.keyid, "typ": "JOSE"}))
    # A2A signs a card without the fields that are at their default, such as `required: false`.
    signature = signer.key.sign(f"{protected}.{_encode(canonical(card))}".encode())
    extension["required"] = False
    return card | {"signatures": [{"protected": protected, "signature": _encode(signature)}]}


def _skill(record: dict[str, Any], titles: dict[str, str]) -> dict[str, Any]:
    task, domain = record["taskType"], record["domain"]
    names = [_package_name(purl) for purl in record["stack"]]
    stack = " + ".join(names) or "any stack"
    cited = [each["ref"] for each in record["evidenceRefs"] if each["kind"] == "memory-artifact"]
    examples = [titles[ref] for ref in cited if ref in titles]
    return {
        "id": record["id"],
        "name": f"{task} · {stack}",
        "description": f"Claims {task} with {stack}, in the domain {domain}.",
        "tags": [task, domain, *names],
    } | ({"examples": examples} if examples else {})


def _package_name(purl: str) -> str:
    last_segment = re.split("[?#]", purl)[0].rpartition("/")[2]
    return unquote(last_segment.partition("@")[0])


def _encode(content: bytes) -> str:
    return urlsafe_b64encode(content).decode().rstrip("=")
