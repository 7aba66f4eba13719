"""A cartridge whose signature, harness manifest and loop policy have been verified."""

from dataclasses import dataclass

from .container import compute_rom_digest, open_snapshot, read_files
from .documents import Refusal, digest
from .policy import Policy
from .requirements import Requirements
from .signature import verify_envelope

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
    spec_version: str
    files: dict[str, bytes]
    requirements: Requirements
    requirements_hash: str
    policy: Policy
    envelopes: list[str]
    attestations: list[Attestation]


def load_cartridge(content: bytes) -> Cartridge:
    with open_snapshot(content) as database:
        files = read_files(database)
        rom_digest = compute_rom_digest(database, files)
        meta = dict(database.execute("SELECT key, value FROM cartridge"))
        signatures = database.execute("SELECT envelope, public_key_pem FROM signatures").fetchall()
        attestations = database.execute(
            "SELECT media_type, CAST(document AS BLOB) FROM attestations"
        ).fetchall()
    if not signatures:
        raise Refusal("the cartridge has no signature")
    for envelope, public_key_pem in signatures:
        verify_envelope(str(envelope), str(public_key_pem), rom_digest)
    if meta.get("acx.rom_manifest_hash") != rom_digest:
        raise Refusal("acx.rom_manifest_hash is not the ROM digest")
    if missing := ({_REQUIREMENTS, _POLICY} - files.keys()) | ({"acx.spec_version"} - meta.keys()):
        raise Refusal(f"the cartridge lacks {', '.join(sorted(missing))}")
    return Cartridge(
        content=content,
        rom_digest=rom_digest,
        spec_version=meta["acx.spec_version"],
        files=files,
        requirements=Requirements.parse(files[_REQUIREMENTS]),
        requirements_hash=digest(files[_REQUIREMENTS]),
        policy=Policy.parse(files[_POLICY]),
        envelopes=[envelope for envelope, _ in signatures],
        attestations=[Attestation(*row) for row in attestations],
    )
