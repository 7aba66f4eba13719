"""The parts of the OCI image specification that a layout needs."""

import hashlib
from base64 import b64decode
from pathlib import Path
from typing import Literal

from pydantic import Field

from .documents import Document, Refusal

MANIFEST = "application/vnd.oci.image.manifest.v1+json"
INDEX = "application/vnd.oci.image.index.v1+json"
EMPTY = "application/vnd.oci.empty.v1+json"
REF_NAME = "org.opencontainers.image.ref.name"


class LayoutMarker(Document):
    image_layout_version: Literal["1.0.0"]


class Descriptor(Document):
    media_type: str
    digest: str = Field(pattern="^(sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128})$")
    size: int
    data: str | None = None
    annotations: dict[str, str] = Field(default_factory=dict)


class Manifest(Document):
    schema_version: Literal[2]
    media_type: Literal["application/vnd.oci.image.manifest.v1+json"] | None = None
    artifact_type: str | None = None
    config: Descriptor
    layers: list[Descriptor]
    subject: Descriptor | None = None


class Index(Document):
    schema_version: Literal[2]
    manifests: list[Descriptor]


def blob_path(layout: Path, digest: str) -> Path:
    return layout.joinpath("blobs", *digest.split(":"))


def read_blob(layout: Path, descriptor: Descriptor) -> bytes:
    try:
        content = blob_path(layout, descriptor.digest).read_bytes()
        embedded = content if descriptor.data is None else b64decode(descriptor.data)
    except (OSError, ValueError) as error:
        raise Refusal(f"the blob {descriptor.digest} cannot be read: {error}") from error
    algorithm, expected = descriptor.digest.split(":")
    has_its_digest = hashlib.new(algorithm, content).hexdigest() == expected
    if not has_its_digest or len(content) != descriptor.size or embedded != content:
        raise Refusal(f"the blob {descriptor.digest} is not what its descriptor says")
    return content
