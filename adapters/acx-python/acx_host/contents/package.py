"""The package spec, and the descriptor of the LanceDB table (§7.7)."""

from typing import Any, Literal, Self

from pydantic import model_validator

from ..documents import ClosedDocument, Document, Refusal, canonical
from .identity import Engine, Identity

PACKAGE_SPEC = "rom/package-spec.json"
LANCE_DESCRIPTOR = "rom/schema/lance-memory.json"

LANCE_COLUMNS = [
    *("id", "zone", "portable", "artifact_fingerprint", "codebase_fingerprint", "title", "summary"),
    *("source_type", "tags", "impact", "xp_awarded", "timestamp", "text", "vector"),
]


def _role(kind: str, schema: str, required: bool, **more: object) -> dict[str, Any]:
    return {"kind": kind, "schema": schema, "required": required, **more}


# A count stands for any count.
ROLES = {
    "identity": _role("meta", "acx.cartridge-meta/1", True),
    "memory-baseline": _role(
        "table", "acx.memory-record.v1", True, table="memory", mediaType="application/json", count=0
    ),
    "memory-vectors": _role(
        "lance",
        "acx.lance-memory/1",
        False,
        path="vectors/memories.lance",
        signed=False,
        reindexOnImport=True,
        descriptor=LANCE_DESCRIPTOR,
    ),
    "skills": _role("sqlar", "acx.skill/1", False, path="rom/skills/", count=0),
    "capabilities": _role("table", "acx.capability/1", False, table="capabilities", count=0),
    "harness": _role(
        "sqlar", "acx.harness.v1", True, path="rom/manifest/harness-requirements.json"
    ),
    "loop-context": _role(
        "sqlar", "acx.loop-context-policy/1.1", True, path="rom/policy/loop-context-policy.json"
    ),
    "level": _role("attestation", "acx.level-credential.v1", False, count=0),
}


class PackageSpec(ClosedDocument):
    schema_version: Literal["acx.package-spec/1"]
    cartridge_id: str
    spec_version: str
    embedding_engine: Engine
    artifacts: list[dict[str, Any]]

    @model_validator(mode="after")
    def _has_the_eight_roles(self) -> Self:
        expected = [canonical({"role": role, **fields}) for role, fields in ROLES.items()]
        if sorted(map(_profile, self.artifacts)) != sorted(expected):
            raise ValueError("the artifacts are not the eight fixed profiles")
        return self


def _profile(artifact: dict[str, Any]) -> bytes:
    count = artifact.get("count")
    return canonical({**artifact, "count": 0} if type(count) is int and count > 0 else artifact)


class LanceColumn(Document):
    name: str
    type: str
    nullable: bool


class LanceDescriptor(ClosedDocument):
    schema_version: Literal["acx.lance-memory/1"]
    format: Literal["lancedb"]
    table: Literal["memories"]
    partition_by: Literal["zone"] = "zone"
    distance_metric: Literal["cosine"]
    text_template: str = ""
    embedding_engine: Engine
    columns: list[LanceColumn]


def read_package_spec(files: dict[str, bytes], identity: Identity) -> PackageSpec:
    if PACKAGE_SPEC not in files:
        raise Refusal(f"the cartridge lacks {PACKAGE_SPEC}")
    spec = PackageSpec.parse(files[PACKAGE_SPEC])
    for field in ("cartridge_id", "spec_version", "embedding_engine"):
        if getattr(spec, field) != getattr(identity, field):
            raise Refusal(f"the package spec disagrees with acx.{field}")
    if LANCE_DESCRIPTOR not in files:
        raise Refusal(f"the cartridge lacks {LANCE_DESCRIPTOR}")
    lance = LanceDescriptor.parse(files[LANCE_DESCRIPTOR])
    if sorted(column.name for column in lance.columns) != sorted(LANCE_COLUMNS):
        raise Refusal(f"{LANCE_DESCRIPTOR} does not have the fourteen columns")
    types = {column.name: column.type.replace(" ", "") for column in lance.columns}
    vector = f"fixed_size_list<float32,{lance.embedding_engine.dim}>"
    if (types["tags"], types["vector"]) != ("list<utf8>", vector):
        raise Refusal(f"{LANCE_DESCRIPTOR} gives tags or vector another type than §7.7 does")
    if lance.embedding_engine != identity.embedding_engine:
        raise Refusal(f"{LANCE_DESCRIPTOR} names another embedding engine")
    return spec
