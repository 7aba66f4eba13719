"""Capability records (§6.1, §6.2)."""

import hashlib
import re
from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeInt, field_validator, model_validator

from ..container import Row
from ..documents import REVERSE_DNS, ClosedDocument, Refusal, Timestamp, canonical, digest

_SEED_TASK_TYPES = (
    "build-dag|data-modeling|debug|dependency-upgrade|deploy|design-api|harden-security"
    "|implement-feature|incident-response|optimize-performance|prompt-engineering|refactor|review"
    "|schema-design|test-authoring|write-docs|write-migration"
)
_PURL_TYPES = (
    "alpm|apk|bazel|bitbucket|bitnami|cargo|cocoapods|composer|conan|conda|cpan|cran|deb|docker|gem"
    "|generic|github|golang|hackage|hex|huggingface|julia|luarocks|maven|mlflow|npm|nuget|oci|opam"
    "|otp|pub|pypi|qpkg|rpm|swid|swift|vscode-extension|yocto"
)
_SPDX_ID = r"(?!(?:AND|OR|WITH)(?![\w.-]))(?:DocumentRef-[A-Za-z0-9.-]+:)?[A-Za-z0-9.-]+"
_SPDX_TERM = rf"{_SPDX_ID}\+?(?: +(?:WITH|with) +{_SPDX_ID})?"
_SPDX_TERMS = rf" *{_SPDX_TERM}(?: +(?:AND|OR|and|or) +{_SPDX_TERM})* *"

TaskType = Annotated[
    str, Field(pattern=f"^(?:{_SEED_TASK_TYPES}|{REVERSE_DNS}:[a-z0-9]+(?:-[a-z0-9]+)*)$")
]
Purl = Annotated[str, Field(pattern=rf"^pkg:(?:{_PURL_TYPES})/[^\s?#]\S*$")]
Domain = Literal[
    "architecture", "backend", "frontend", "infrastructure", "leadership", "product", "testing"
]


class Proficiency(ClosedDocument):
    scale: Literal["acx.proficiency/trueskill-1"]
    mu: int | float
    sigma: int | float = Field(ge=0)
    score: int | float = Field(ge=0, le=1)
    confidence: int | float = Field(ge=0, le=1)
    verified: bool


class EvidenceRef(ClosedDocument):
    kind: Literal["level-attestation", "memory-artifact", "trajectory"]
    ref: str


class Capability(ClosedDocument):
    schema_version: Literal["acx.capability/1"]
    id: str
    task_type: TaskType
    stack: list[Purl]
    domain: Domain
    proficiency: Proficiency
    evidence_refs: list[EvidenceRef]
    sample_count: NonNegativeInt
    last_demonstrated_at: Timestamp
    license: str = "LicenseRef-acx-proprietary"
    created_at: Timestamp
    updated_at: Timestamp

    @field_validator("license")
    @classmethod
    def _is_an_spdx_expression(cls, text: str) -> str:
        """Checks the grammar, and not that each id is on the SPDX list."""
        rest, groups = text, 1
        while groups:
            rest, groups = re.subn(rf"\({_SPDX_TERMS}\)", " group ", rest)
        if not re.fullmatch(_SPDX_TERMS, rest):
            raise ValueError("not an SPDX expression")
        return text

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.id != capability_id(self.task_type, self.stack, self.domain):
            raise ValueError("the id is not that of the task type, the stack and the domain")
        kinds = {evidence.kind for evidence in self.evidence_refs}
        if self.proficiency.verified and "level-attestation" not in kinds:
            raise ValueError("it is marked verified, and cites no level attestation")
        return self


def capability_id(task_type: str, stack: list[str], domain: str) -> str:
    text = f"{task_type}|{','.join(sorted(stack))}|{domain}"
    return "cap-" + hashlib.sha256(text.encode()).hexdigest()[:16]


def read_capability(row: Row) -> Capability:
    stored = str(row.get("json")).encode()
    capability = Capability.parse(stored)
    if stored != canonical(capability.to_json()):
        raise Refusal(f"{capability.id} is not stored as canonical JSON")
    # §6.1 does not say whether content_hash has a prefix.
    content_hash = "sha256:" + str(row.get("content_hash")).removeprefix("sha256:")
    if (row.get("id"), content_hash) != (capability.id, digest(stored)):
        raise Refusal(f"the row of {capability.id} disagrees with its record")
    return capability
