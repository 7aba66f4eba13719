"""The documents that every cartridge needs, and that an author does not supply."""

import json
from typing import Any

from ..contents.package import LANCE_COLUMNS, LANCE_DESCRIPTOR, PACKAGE_SPEC, ROLES
from ..memory.embedding import DIMENSION, ENGINE

SPEC_VERSION = "0.1.0"
EMBEDDING_ENGINE = {"id": ENGINE, "dim": DIMENSION}

_TOOLS = {
    "execute": ("Runs a command.", ["exec"]),
    "dispatch": ("Gives work to a sub-agent.", ["dispatch"]),
    "memory.write": ("Keeps a record.", ["memory.write"]),
    "search": ("Finds records and knowledge.", ["memory.read", "search"]),
}
_REQUIREMENTS = {
    "schemaVersion": "acx.harness.v1",
    "mcp": {"minProtocolRevision": "2024-11-05", "preferredProtocolRevision": "2025-11-25"},
    "model": {"toolUse": True, "minContextWindowTokens": 8000},
    "requiredTools": [
        {
            "role": f"acx:{role}",
            "tier": "required",
            "capabilityScopes": scopes,
            "name": role.replace(".", "_"),
            "description": description,
            "inputSchema": {"type": "object"},
        }
        for role, (description, scopes) in _TOOLS.items()
    ],
}
_POLICY = {
    "schemaVersion": "acx.loop-context-policy/1",
    "loop": {
        "maxTurns": 20,
        "cycle": ["act", "verify"],
        "stopConditions": [
            {"when": "completed", "action": "stop"},
            {"when": "blocked", "action": "await_human"},
            {"when": "max_turns", "action": "handoff"},
        ],
    },
    "context": {"retrieval": "preload", "embeddingEngineId": ENGINE},
}
_COLUMN_TYPES = {
    "portable": "bool",
    "tags": "list<utf8>",
    "xp_awarded": "float64",
    "vector": f"fixed_size_list<float32, {DIMENSION}>",
}
_LANCE = {
    "schemaVersion": "acx.lance-memory/1",
    "format": "lancedb",
    "table": "memories",
    "partitionBy": "zone",
    "distanceMetric": "cosine",
    "embeddingEngine": EMBEDDING_ENGINE,
    "columns": [
        {
            "name": name,
            "type": _COLUMN_TYPES.get(name, "utf8"),
            "nullable": name == "codebase_fingerprint",
        }
        for name in LANCE_COLUMNS
    ],
}


def required_files(cartridge_id: str, counts: dict[str, int]) -> dict[str, bytes]:
    """`counts` is by the roles of the package spec."""
    package_spec = {
        "schemaVersion": "acx.package-spec/1",
        "cartridgeId": cartridge_id,
        "specVersion": SPEC_VERSION,
        "embeddingEngine": EMBEDDING_ENGINE,
        "artifacts": [
            {"role": role, **fields} | ({"count": counts[role]} if role in counts else {})
            for role, fields in sorted(ROLES.items())
        ],
    }
    documents: dict[str, Any] = {
        ROLES["harness"]["path"]: _REQUIREMENTS,
        ROLES["loop-context"]["path"]: _POLICY,
        LANCE_DESCRIPTOR: _LANCE,
        PACKAGE_SPEC: package_spec,
    }
    return {name: json.dumps(value, indent="\t").encode() for name, value in documents.items()}
