"""The form of a level credential, and the rules on its rating (§10.1, §10.2)."""

import math
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from ..documents import Document, Refusal, Timestamp
from ..signature import Envelope

_CONTEXTS = [
    "https://www.w3.org/ns/credentials/v2",
    "https://purl.imsglobal.org/spec/ob/v3p0/context-3.0.3.json",
    "https://acx.dev/ns/level/v1",
]
_TIERS = ["intern", "junior", "mid", "senior", "staff", "principal", "distinguished", "legend"]


def _includes(*names: str) -> AfterValidator:
    def check(types: list[str]) -> list[str]:
        if not set(names) <= set(types):
            raise ValueError(f"must include {' and '.join(names)}")
        return types

    return AfterValidator(check)


_Digest = Annotated[str, Field(pattern=r"^sha256:[0-9a-f]{64}$")]
# A string or a number. Decimal keeps a rating that is exactly whole from being rounded away.
_Number = Annotated[Decimal, Field(strict=False, ge=-1000, le=1000), BeforeValidator(str)]


class Issuer(Document):
    id: str = Field(pattern=r"^did:web:[^/?#]+$")


class Criteria(Document):
    narrative: str


class ResultDescription(Document):
    id: str
    result_type: str


class Achievement(Document):
    id: str
    type: Annotated[list[str], _includes("Achievement")]
    criteria: Criteria
    result_description: list[ResultDescription] = Field(min_length=1)


class Result(Document):
    achieved_level: str
    mu: _Number = Field(alias="acx:ratingMu")
    sigma: _Number = Field(alias="acx:ratingSigma")
    games: int = Field(alias="acx:gamesPlayed")
    level: int = Field(alias="acx:acxLevel", ge=1)
    tier: str = Field(alias="acx:careerTier")
    rom_digest: _Digest = Field(alias="acx:cartridgeRomDigest")
    benchmark_id: str = Field(alias="acx:benchmarkId")
    benchmark_version: str = Field(alias="acx:benchmarkVersion")
    benchmark_digest: _Digest = Field(alias="acx:benchmarkDigest")
    held_out_digest: _Digest = Field(alias="acx:heldOutSliceDigest")

    def check_rating(self) -> None:
        if not 0 <= self.sigma < Decimal("1.5") or self.games < 30:
            raise Refusal(f"a sigma of {self.sigma} after {self.games} games earns no level")
        rating = max(self.mu - 3 * self.sigma, Decimal(1))
        if not math.floor(rating) <= self.level <= math.ceil(rating):
            raise Refusal(f"the rating {rating} is not level {self.level}")
        if self.tier != _TIERS[min(self.level // 5, len(_TIERS) - 1)]:
            raise Refusal(f"level {self.level} is not in the tier {self.tier!r}")


def _join_results(entries: Any) -> dict[str, Any]:
    """The terms of §10.1 may be spread over several entries, which must not disagree."""
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise ValueError("must be a list of objects")
    joined: dict[str, Any] = {}
    for entry in entries:
        for term, value in entry.items():
            if joined.setdefault(term, value) != value and term.startswith("acx:"):
                raise ValueError(f"has two values of {term}")
    return joined


class Subject(Document):
    id: str
    type: Annotated[list[str], _includes("AchievementSubject")]
    controller: str | None = None
    achievement: Achievement
    result: Annotated[Result, BeforeValidator(_join_results)]


class Evidence(Document):
    id: str
    digest: str = Field(alias="acx:digestMultibase")
    envelope: str | Envelope = Field(alias="acx:dsseEnvelope")


class StatusEntry(Document):
    type: Literal["BitstringStatusListEntry"]
    status_purpose: Literal["revocation"]
    status_list_index: str = Field(pattern=r"^[0-9]{1,18}$")
    status_list_credential: str


class Proof(Document):
    type: Literal["DataIntegrityProof"]
    cryptosuite: Literal["eddsa-jcs-2022", "eddsa-rdfc-2022"]
    created: Timestamp
    verification_method: str
    proof_purpose: Literal["assertionMethod"]
    proof_value: str = Field(pattern="^z")


def _check_contexts(contexts: list[str]) -> list[str]:
    if contexts != _CONTEXTS:
        raise ValueError("must be the three contexts of §10.1")
    return contexts


class Credential(Document):
    context: Annotated[list[str], AfterValidator(_check_contexts)] = Field(alias="@context")
    id: str | None = None
    type: Annotated[list[str], _includes("VerifiableCredential", "OpenBadgeCredential")]
    issuer: Issuer
    valid_from: Timestamp
    valid_until: Timestamp | None = None
    credential_subject: Subject
    evidence: list[Evidence] = Field(min_length=1)
    credential_status: StatusEntry
    proof: Proof
