"""The index of a registry (§17.1, §17.2, §17.4)."""

from pathlib import Path
from typing import Any

from ..documents import Refusal, canonical
from .artifacts import Artifact, read_artifact
from .layout import Coordinate, artifact_paths
from .ledger import Ledger, read_ledger


def build_index(folder: Path) -> None:
    artifacts = [read_artifact(folder, path) for path in artifact_paths(folder)]
    index = canonical(make_index(artifacts, read_ledger(folder)))
    if (folder / "index.json").is_dir():
        raise Refusal("index.json is a folder")
    # Unlinking first keeps a link at this name from redirecting the write.
    (folder / "index.json").unlink(missing_ok=True)
    (folder / "index.json").write_bytes(index)


def make_index(artifacts: list[Artifact], ledger: Ledger) -> dict[str, Any]:
    by_coordinate = {artifact.coordinate: artifact for artifact in artifacts}
    newest_first = sorted(by_coordinate, key=lambda c: (c.precedence, c.path), reverse=True)
    entries: dict[str, list[dict[str, Any]]] = {"agent": [], "workflow": [], "agent-graph": []}
    latest: dict[tuple[str, str, str], Coordinate] = {}
    for coordinate in newest_first:
        entry: dict[str, Any] = by_coordinate[coordinate].details | {
            "publisher": coordinate.publisher_id,
            "id": coordinate.id,
            "version": coordinate.version,
            "digest": coordinate.digest,
            "path": coordinate.path,
            "registryStatus": ledger.status_of(coordinate),
            "latest": latest.setdefault(coordinate.series, coordinate) == coordinate,
        }
        if coordinate.artifact_type == "agent-graph":
            pins = [loop for loop in entry["loops"] if loop["kind"] == "acx-workflow"]
            entry["dependencies"] = [_resolve(loop, by_coordinate, ledger) for loop in pins]
            entry["dependenciesResolved"] = True
        entries[coordinate.artifact_type].append(entry)
    return {
        "schemaVersion": "acx.registry-index/1",
        # The clock would make two builds of one registry differ.
        "generatedAt": ledger.updated_at,
        "artifactCount": len(newest_first),
        "count": len(entries["agent"]),
        "cartridges": entries["agent"],
        "workflowCount": len(entries["workflow"]),
        "workflows": entries["workflow"],
        "agentGraphCount": len(entries["agent-graph"]),
        "agentGraphs": entries["agent-graph"],
        "templateCount": 0,
        "templates": [],
    }


def _resolve(
    loop: dict[str, Any], artifacts: dict[Coordinate, Artifact], ledger: Ledger
) -> dict[str, Any]:
    pin = Coordinate.from_json(loop["workflowRef"] | {"artifactType": "workflow"})
    if pin not in artifacts:
        raise Refusal(f"the registry has no {pin.path} with the digest {pin.digest}")
    aliases = {each["alias"] for each in artifacts[pin].details["participants"]}
    for binding in loop.get("actorBindings", []):
        if unknown := set(binding["participants"]) - aliases:
            raise Refusal(f"{pin.path} has no participant {', '.join(sorted(unknown))}")
    return pin.to_json() | {
        "loopId": loop["id"],
        "status": "resolved",
        "path": pin.path,
        "registryStatus": ledger.status_of(pin)["status"],
    }
