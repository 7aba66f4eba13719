"""Minting capability records from an author's claims (§6)."""

import re
from urllib.parse import quote

from ..contents.capabilities import Capability, capability_id
from ..contents.records import MemoryRecord
from ..documents import Refusal, parse_time
from .agent import Claim

_ALIASES = {
    "airflow": "pkg:pypi/apache-airflow",
    "apache-airflow": "pkg:pypi/apache-airflow",
    "dbt": "pkg:pypi/dbt-core",
    "django": "pkg:pypi/django",
    "pandas": "pkg:pypi/pandas",
    "postgres": "pkg:generic/postgresql",
    "react": "pkg:npm/react",
    "typescript": "pkg:npm/typescript",
}
# TrueSkill's prior: nothing is known of a claim that only its author makes.
_UNRATED = {
    "scale": "acx.proficiency/trueskill-1",
    "mu": 25,
    "sigma": 25 / 3,
    "score": 0,
    "confidence": 0,
    "verified": False,
}


def mint_capabilities(
    claims: list[Claim], records: list[MemoryRecord], now: str
) -> list[Capability]:
    """Claims that differ only in their evidence become one capability."""
    by_id = {record.id: record for record in records}
    evidence: dict[tuple[str, tuple[str, ...], str], list[MemoryRecord]] = {}
    for claim in claims:
        stack = tuple(sorted({_package_url(name) for name in claim.stack}))
        cited = evidence.setdefault((claim.task_type, stack, claim.domain), [])
        if claim.from_record is not None:
            if claim.from_record not in by_id:
                raise Refusal(f"a claim rests on the unknown record {claim.from_record}")
            cited.append(by_id[claim.from_record])
    return [
        _capability(task_type, list(stack), domain, cited, now)
        for (task_type, stack, domain), cited in evidence.items()
    ]


def _package_url(name: str) -> str:
    if match := re.fullmatch("(?i)pkg:/*([^/]+)/(.+)", name.strip()):
        return f"pkg:{match[1].lower()}/{match[2]}"
    plain = "-".join(name.lower().split())
    return _ALIASES.get(plain, f"pkg:generic/{quote(plain, safe='')}")


def _capability(
    task_type: str, stack: list[str], domain: str, cited: list[MemoryRecord], now: str
) -> Capability:
    refs = sorted({record.artifact_fingerprint for record in cited})
    return Capability.from_json(
        {
            "schemaVersion": "acx.capability/1",
            "id": capability_id(task_type, stack, domain),
            "taskType": task_type,
            "stack": stack,
            "domain": domain,
            "proficiency": _UNRATED,
            "evidenceRefs": [{"kind": "memory-artifact", "ref": ref} for ref in refs],
            "sampleCount": len(refs),
            "lastDemonstratedAt": max((r.timestamp for r in cited), key=parse_time, default=now),
            "createdAt": now,
            "updatedAt": now,
        }
    )
