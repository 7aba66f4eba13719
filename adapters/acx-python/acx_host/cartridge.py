"""A cartridge whose signature and contents have been verified."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from .container import check_structure, compute_rom_digest, open_snapshot, read_files, read_rows
from .contents.capabilities import Capability, read_capability
from .contents.identity import Identity
from .contents.package import PackageSpec, read_package_spec
from .contents.records import MemoryRecord, read_record
from .contents.skills import Skill, read_skills
from .documents import PRIVATE_KEY, Refusal, Tampered, digest
from .policy import Policy
from .requirements import Requirements
from .signer import LEGACY_SIGNATURE, Signer, verify_legacy_signature, verify_signature
from .trust import Registry, Trust

_REQUIREMENTS = "rom/manifest/harness-requirements.json"
_POLICY = "rom/policy/loop-context-policy.json"


@dataclass(frozen=True)
class Attestation:
    media_type: str
    document: bytes


@dataclass(frozen=True)
class Cartridge:
    content: bytes
    rom_digest: str
    signer: Signer
    meta: dict[str, str]
    files: dict[str, bytes]
    package_spec: PackageSpec
    capabilities: list[Capability]
    skills: list[Skill]
    records: list[MemoryRecord]
    requirements: Requirements
    policy: Policy
    envelopes: list[str]
    attestations: list[Attestation]

    @property
    def trust(self) -> Trust:
        return self.signer.trust

    @property
    def spec_version(self) -> str:
        return self.package_spec.spec_version

    @property
    def requirements_hash(self) -> str:
        return digest(self.files[_REQUIREMENTS])


def load_cartridge(
    content: bytes,
    registry: Registry | None = None,
    now: datetime | None = None,
    local_keyid: str | None = None,
) -> Cartridge:
    with open_snapshot(content) as database:
        files = read_files(database)
        rom_digest = compute_rom_digest(database, files)
        meta = {str(row["key"]): str(row["value"]) for row in read_rows(database, "cartridge")}
        signatures = read_rows(database, "signatures")
        signers = [
            verify_signature(row, rom_digest, registry, now, local_keyid) for row in signatures
        ] or [_legacy_signer(files, meta, rom_digest)]
        signer = max(signers, key=lambda signer: get_args(Trust).index(signer.trust))

        check_structure(database, files)
        _check_meta_agrees(meta, signers, rom_digest)
        if any(PRIVATE_KEY.search(data) for data in (content, *files.values())):
            raise Refusal("the cartridge holds a private key")
        if missing := {_REQUIREMENTS, _POLICY} - files.keys():
            raise Refusal(f"the cartridge lacks {', '.join(sorted(missing))}")
        return Cartridge(
            content=content,
            rom_digest=rom_digest,
            signer=signer,
            meta=meta,
            files=files,
            package_spec=read_package_spec(files, Identity.from_json(meta)),
            capabilities=[read_capability(row) for row in read_rows(database, "capabilities")],
            skills=read_skills(files, read_rows(database, "acx_skill")),
            records=[read_record(row) for row in read_rows(database, "memory")],
            requirements=Requirements.parse(files[_REQUIREMENTS]),
            policy=Policy.parse(files[_POLICY]),
            envelopes=[row["envelope"] for row in signatures],
            attestations=_attestations(database),
        )


def _legacy_signer(files: dict[str, bytes], meta: dict[str, str], rom_digest: str) -> Signer:
    if meta.get("acx.rom_manifest_hash", rom_digest) != rom_digest:
        raise Tampered("the ROM is not the one that acx.rom_manifest_hash names")
    if LEGACY_SIGNATURE not in files:
        raise Refusal("the cartridge has no signature")
    return verify_legacy_signature(files[LEGACY_SIGNATURE], rom_digest)


def _check_meta_agrees(meta: dict[str, str], signers: list[Signer], rom_digest: str) -> None:
    if meta.get("acx.rom_manifest_hash") != rom_digest:
        raise Refusal("acx.rom_manifest_hash is not the ROM digest")
    named = meta.get("acx.publisher_id")
    if named and all(signer.publisher_id not in (named, None) for signer in signers):
        raise Refusal(f"acx.publisher_id names {named}, who did not sign")


def _attestations(database: sqlite3.Connection) -> list[Attestation]:
    rows = database.execute("SELECT media_type, CAST(document AS BLOB) FROM attestations")
    return [Attestation(str(media_type), document or b"") for media_type, document in rows]
