"""Verifying a published artifact from its bytes, and what the index says of it (§17.1)."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..cartridge import load_cartridge
from ..container import open_snapshot
from ..documents import Refusal, parse_json
from ..workflows.checking import check_document
from .layout import Coordinate, read_inside

# A registry folder holds no trust registry, so every valid signer is unknown (§17.8).
_TRUST = {"trust": "portable", "trustStatus": "warning"}
_PARENT = ["artifactType", "publisherId", "id", "version", "digest", "relation", "source"]


@dataclass(frozen=True)
class Artifact:
    coordinate: Coordinate
    content: bytes
    details: dict[str, Any]
    requirements: list[str]


def read_artifact(folder: Path, path: str) -> Artifact:
    content = read_inside(folder, path)
    try:
        artifact = (_cartridge if path.endswith(".acx") else _document)(content)
    except Refusal as refusal:
        raise Refusal(f"{path}: {refusal}") from refusal
    if artifact.coordinate.path != path:
        raise Refusal(f"{path} belongs at {artifact.coordinate.path}")
    return artifact


def _coordinate(*values: object) -> Coordinate:
    return Coordinate.from_json(dict(zip(_PARENT, values, strict=False)))


def _cartridge(content: bytes) -> Artifact:
    cartridge = load_cartridge(content)
    if cartridge.trust != "portable":
        raise Refusal("the cartridge has no envelope that names its publisher")
    with open_snapshot(content) as database:
        if database.execute(
            "SELECT 1 FROM memory WHERE zone = 'save' UNION SELECT 1 FROM objects"
            " WHERE zone = 'save' UNION SELECT 1 FROM sqlar WHERE name GLOB 'save/*'"
        ).fetchone():
            raise Refusal("the cartridge has a SAVE zone")
    meta = {key.removeprefix("acx."): value for key, value in cartridge.meta.items()}
    name, version = meta["artifact_id"], meta["artifact_version"]
    details = _TRUST | {key: meta.get(key, "") for key in ("role", "provider", "model")}
    return Artifact(
        _coordinate("agent", cartridge.signer.publisher_id, name, version, cartridge.rom_digest),
        content,
        {
            **details,
            "slug": name,
            "name": meta.get("agent_name", name),
            "description": meta.get("description", ""),
            "license": meta.get("license"),
            "authors": [],
            "tags": [],
            "homepage": None,
            "specClean": True,
            "romHash": cartridge.rom_digest,
            "bytes": len(content),
            "capabilities": [_claim(each.to_json()) for each in cartridge.capabilities],
            "level": None,
            "levelClaim": {"verificationState": "unresolved"},
        },
        [tool.role for tool in cartridge.requirements.required_tools],
    )


def _claim(record: dict[str, Any]) -> dict[str, Any]:
    return {key: record[key] for key in ("taskType", "stack", "domain")} | {
        "claimedVerified": record["proficiency"]["verified"],
        "verified": False,
        "verificationState": "unresolved",
    }


def _document(content: bytes) -> Artifact:
    check_document(content, publish=True)
    document = parse_json(content)
    is_workflow = document["schemaVersion"] == "acx.cal/1"
    parents = document.get("lineage", {}).get("parents", [])
    return Artifact(
        _coordinate(
            "workflow" if is_workflow else "agent-graph",
            document["integrity"]["publisherId"],
            document["id"],
            document["version"],
            document["integrity"]["digest"],
        ),
        content,
        {
            **_TRUST,
            **{key: document[key] for key in ("name", "description", "license", "tags")},
            **(_workflow_details if is_workflow else _graph_details)(document),
            "lineage": [{key: parent.get(key) for key in _PARENT} for parent in parents],
            "publishable": True,
            "signed": True,
        },
        [f"{item['id']}: {item['description']}" for item in document.get("rac", [])],
    )


def _workflow_details(workflow: dict[str, Any]) -> dict[str, Any]:
    needs = (node.get("requires", {}).get("capabilities", []) for node in workflow["nodes"])
    return {
        "participants": workflow["participants"],
        "participantCount": len(workflow["participants"]),
        "nodeCount": len(workflow["nodes"]),
        "capabilities": sorted({name for names in needs for name in names}),
    }


def _graph_details(graph: dict[str, Any]) -> dict[str, Any]:
    return {
        "actors": graph["actors"],
        "actorCount": len(graph["actors"]),
        "knowledge": graph["knowledge"],
        "knowledgeCount": len(graph["knowledge"]),
        "loops": graph.get("loops", []),
        "loopCount": len(graph.get("loops", [])),
        "routeCount": len(graph["routes"]),
        "convergenceCount": len(graph.get("convergence", [])),
        "intents": sorted({route["intent"] for route in graph["routes"]}),
    }
