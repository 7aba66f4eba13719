"""What both kinds of document have: discovery fields and lineage (§14.1, §16.1, §17.3)."""

from typing import Annotated, Any, ClassVar, Literal

from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression
from pydantic import Field

from ..documents import Refusal
from .fields import (
    Description,
    Digest,
    Filled,
    FilledDistinct,
    Id,
    Name,
    Namespace,
    Note,
    Part,
    PublisherId,
    Tag,
    Text,
    Uri,
    Version,
    require_unique,
)

_HTTPS_WITHOUT_CREDENTIALS = r"^https://[^@\s/?#]+([/?#]\S*)?$"


class Author(Part):
    name: Name
    url: Uri | None = None


class Parent(Part):
    artifact_type: Literal["agent", "workflow", "agent-graph"]
    publisher_id: PublisherId
    id: Id
    version: Version | None = None
    digest: Digest
    relation: Literal["fork", "remix", "derived-from", "supersedes"]
    source: str | None = Field(None, max_length=2048, pattern=_HTTPS_WITHOUT_CREDENTIALS)


class Lineage(Part):
    parents: list[Parent] = Field(min_length=1, max_length=8)
    note: Note | None = None


class Artifact(Part):
    """A document without its integrity block."""

    artifact_type: ClassVar[str]

    id: Id
    version: Version | None = None
    name: Annotated[Name, Field(min_length=3)] | None = None
    description: Annotated[Description, Field(min_length=20)] | None = None
    license: Annotated[Text, Field(max_length=100)] | None = None
    authors: Filled[Author] | None = None
    tags: Annotated[FilledDistinct[Tag], Field(max_length=20)] | None = None
    homepage: Uri | None = None
    lineage: Lineage | None = None
    extensions: dict[Namespace, Any] = Field(default_factory=dict)

    def check_discovery(self) -> None:
        needed = {"version", "name", "description", "license", "authors", "tags"}
        if missing := needed - self.model_fields_set:
            raise Refusal(f"a published document needs {', '.join(sorted(missing))}")
        if not all(author.name.strip() for author in self.authors or []):
            raise Refusal("an author's name is blank")
        try:
            canonicalize_license_expression(self.license or "")
        except InvalidLicenseExpression as error:
            raise Refusal(f"the licence is no SPDX expression: {error}") from error

    def check_lineage(self, publisher_id: str | None) -> None:
        parents = self.lineage.parents if self.lineage else []
        require_unique(
            "parent",
            (f"{p.artifact_type} {p.publisher_id}/{p.id}@{p.version} {p.digest}" for p in parents),
        )
        # The digest is left out, since no document can hold its own.
        own = (self.artifact_type, publisher_id, self.id, self.version)
        if any((p.artifact_type, p.publisher_id, p.id, p.version) == own for p in parents):
            raise Refusal("a parent has the document's own coordinate")
