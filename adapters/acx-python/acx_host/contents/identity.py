"""The meta keys that §3.2 requires."""

from typing import Annotated

from pydantic import BeforeValidator, ConfigDict, Field, PositiveInt

from ..documents import REVERSE_DNS, SEMVER, ClosedDocument, Document, Timestamp, parse_json

_UUID = "(?i:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"


class Engine(ClosedDocument):
    id: str = Field(min_length=1)
    dim: PositiveInt


class Identity(Document):
    model_config = ConfigDict(alias_generator=lambda name: f"acx.{name}")

    spec_version: str = Field(min_length=1)
    # §3.2 does not say what joins the name and the UUID.
    cartridge_id: str = Field(pattern=f"^{REVERSE_DNS}.*{_UUID}$")
    artifact_id: str = Field(min_length=1)
    artifact_version: str = Field(pattern=f"^{SEMVER}$")
    created_at: Timestamp
    embedding_engine: Annotated[Engine, BeforeValidator(parse_json)]
    vec0_format: str
