"""Making a signed cartridge of an agent."""

import hashlib
import json
import uuid
from dataclasses import asdict
from pathlib import Path

import apsw

from ..contents.capabilities import Capability
from ..contents.package import LANCE_DESCRIPTOR, PACKAGE_SPEC
from ..contents.skills import Skill, read_frontmatter, read_skills
from ..documents import canonical, digest, parse_time
from ..memory.embedding import ENGINE
from ..signing import Signer
from .agent import Agent, select_shareable
from .claims import mint_capabilities
from .database import (
    SAVE_CODEBASE,
    add_file,
    add_object,
    add_record,
    add_signed_key,
    set_unsigned_key,
    write_cartridge,
)
from .required_files import EMBEDDING_ENGINE, SPEC_VERSION, required_files
from .vectors import VEC0_FORMAT, rebuild_vectors


def export(
    agent: Agent, signer: Signer, signed_at: str, include_field_learned: bool, out: Path
) -> None:
    canonical(asdict(agent))  # Refuses a lone surrogate, which has no UTF-8.
    shareable = select_shareable(agent, include_field_learned)
    skills = read_skills(shareable.files, index=[])
    capabilities = mint_capabilities(shareable.claims, shareable.records, signed_at)
    name = f"{agent.publisher_id}:{agent.artifact_id}"
    cartridge_id = f"{agent.publisher_id}:agent/{uuid.uuid5(uuid.NAMESPACE_URL, name)}"
    counts = {
        "memory-baseline": len(shareable.records),
        "skills": len(skills),
        "capabilities": len(capabilities),
    }
    meta = {
        "acx.spec_version": SPEC_VERSION,
        "acx.cartridge_id": cartridge_id,
        "acx.artifact_id": agent.artifact_id,
        "acx.artifact_version": agent.artifact_version,
        "acx.created_at": signed_at,
        "acx.embedding_engine": json.dumps(EMBEDDING_ENGINE),
        "acx.vec0_format": str(VEC0_FORMAT),
        "acx.package_spec": PACKAGE_SPEC,
        "acx.lance_schema": LANCE_DESCRIPTOR,
    }
    mtime = int(parse_time(signed_at).timestamp())

    with write_cartridge(out) as database:
        database.execute(Path(__file__).with_name("tables.sql").read_text(encoding="utf-8"))
        for key, value in meta.items():
            add_signed_key(database, key, value)
        set_unsigned_key(database, SAVE_CODEBASE, "")
        for path, content in (shareable.files | required_files(cartridge_id, counts)).items():
            add_file(database, path, content, mtime)
        for record in shareable.records:
            add_record(database, record)
        for capability in capabilities:
            _add_capability(database, capability)
        for skill in skills:
            _index_skill(database, skill)
        rebuild_vectors(database, shareable.records)
        _sign(database, signer, agent, signed_at)


def _add_capability(database: apsw.Connection, capability: Capability) -> None:
    content = canonical(capability.to_json())
    database.execute(
        "INSERT INTO capabilities VALUES (?, ?, ?)",
        (capability.id, content.decode(), digest(content)),
    )
    add_object(database, "cartridge", f"capability:{capability.id}", content)


def _index_skill(database: apsw.Connection, skill: Skill) -> None:
    """§5.3. The paths of the resources are as in the schema, without rom/."""
    frontmatter = read_frontmatter(skill.files["SKILL.md"])
    resources = [
        {"path": f"skills/{skill.name}/{path}", "bytes": len(content), "sha256": _sha256(content)}
        for path, content in skill.files.items()
        if path != "SKILL.md"
    ]
    database.execute(
        "INSERT INTO acx_skill VALUES (?, ?, ?, ?, ?, ?, NULL, ?, ?, NULL, 'acx.skill/1')",
        (
            skill.name,
            skill.description,
            frontmatter.license or None,
            frontmatter.compatibility or None,
            frontmatter.metadata.get("version"),
            f"rom/skills/{skill.name}/SKILL.md",
            _sha256(skill.files["SKILL.md"]),
            json.dumps(resources),
        ),
    )


def _sign(database: apsw.Connection, signer: Signer, agent: Agent, signed_at: str) -> None:
    manifest = [
        {"sourceRef": ref, "oid": oid, "canon": canon, "sz": size}
        for ref, oid, canon, size in database.execute(
            "SELECT source_ref, oid, canon, sz FROM objects WHERE zone = 'rom'"
            " ORDER BY kind, source_ref"
        )
    ]
    rom_digest = digest(canonical(manifest))
    checksums = sorted(f"{entry['oid']}  {entry['sourceRef']}" for entry in manifest)
    predicate = {
        "acxSchemaVersion": "1.0",
        "publisherId": agent.publisher_id,
        "romDigest": rom_digest,
        "manifestHash": rom_digest.removeprefix("sha256:"),
        "checksumHash": _sha256("\n".join(checksums).encode()),
        "fileCount": len(manifest),
        "embeddingEngine": ENGINE,
        "signedAt": signed_at,
    }
    envelope = signer.sign_statement(
        agent.artifact_id, rom_digest, "https://acx.dev/attestation/cartridge/v1", predicate
    )
    set_unsigned_key(database, "acx.rom_manifest_hash", rom_digest)
    database.execute(
        "INSERT INTO signatures (sig_id, manifest_hash, envelope, keyid, created_at,"
        " public_key_pem) VALUES ('publisher', ?, ?, ?, ?, ?)",
        (rom_digest, json.dumps(envelope), signer.keyid, signed_at, signer.public_key_pem),
    )


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
