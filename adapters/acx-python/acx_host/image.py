"""A cartridge as an OCI image layout (§11)."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from . import oci
from .cartridge import Attestation, Cartridge, load_cartridge
from .documents import Refusal, digest

_CARTRIDGE = "application/vnd.acx.cartridge.v1"
_LAYER = "application/vnd.acx.cartridge.layer.v1+sqlite"
_ENVELOPE = "application/vnd.dsse.envelope.v1+json"
_LEVEL = "application/vnd.acx.level-attestation.v1"
_ROM_DIGEST = "vnd.acx.rom-manifest-hash"
_TAG = re.compile(r"\w[\w.-]{0,127}", re.ASCII)

_Json = dict[str, Any]


def write_image(cartridge: Cartridge, tag: str, layout: Path) -> None:
    if not _TAG.fullmatch(tag):
        raise Refusal(f"{tag!r} is not a tag that a registry takes")
    (layout / "blobs/sha256").mkdir(parents=True)
    layer = _write_blob(layout, _LAYER, cartridge.content)
    layer["annotations"] = {
        _ROM_DIGEST: cartridge.rom_digest,
        "vnd.acx.spec-version": cartridge.spec_version,
    }
    image = _write_manifest(layout, _CARTRIDGE, layer)
    attachments = [(_ENVELOPE, _ENVELOPE, text.encode()) for text in cartridge.envelopes] + [
        (_artifact_type(attestation), attestation.media_type, attestation.document)
        for attestation in cartridge.attestations
    ]
    referrers = [
        _write_manifest(layout, artifact_type, _write_blob(layout, media_type, data), subject=image)
        for artifact_type, media_type, data in dict.fromkeys(attachments)
    ]
    tagged = {
        image["digest"].replace(":", "-"): _write_blob(layout, oci.INDEX, _index(referrers)),
        tag: image,
    }
    entries = [{**entry, "annotations": {oci.REF_NAME: name}} for name, entry in tagged.items()]
    (layout / "index.json").write_bytes(_index(entries))
    (layout / "oci-layout").write_bytes(_encode({"imageLayoutVersion": "1.0.0"}))


def _artifact_type(attestation: Attestation) -> str:
    is_level = b"acx:cartridgeRomDigest" in attestation.document
    return _LEVEL if is_level else attestation.media_type


def _write_manifest(layout: Path, artifact_type: str, layer: _Json, **more: _Json) -> _Json:
    manifest = {
        "schemaVersion": 2,
        "mediaType": oci.MANIFEST,
        "artifactType": artifact_type,
        "config": {**_write_blob(layout, oci.EMPTY, b"{}"), "data": "e30="},
        "layers": [layer],
        **more,
    }
    return {**_write_blob(layout, oci.MANIFEST, _encode(manifest)), "artifactType": artifact_type}


def _write_blob(layout: Path, media_type: str, content: bytes) -> _Json:
    name = digest(content)
    oci.blob_path(layout, name).write_bytes(content)
    return {"mediaType": media_type, "digest": name, "size": len(content)}


def _index(entries: list[_Json]) -> bytes:
    return _encode({"schemaVersion": 2, "mediaType": oci.INDEX, "manifests": entries})


def _encode(value: _Json) -> bytes:
    return json.dumps(value, indent="\t").encode() + b"\n"


def verify_image(layout: Path) -> None:
    try:
        oci.LayoutMarker.parse((layout / "oci-layout").read_bytes())
        index = oci.Index.parse((layout / "index.json").read_bytes())
    except OSError as error:
        raise Refusal(f"the folder is not an image layout: {error}") from error
    manifests = list(_manifests(layout, index))
    if all(manifest.subject for manifest in manifests):
        raise Refusal("the layout has no image")
    for manifest in manifests:
        config = oci.read_blob(layout, manifest.config)
        layers = [oci.read_blob(layout, layer) for layer in manifest.layers]
        if manifest.subject is None or manifest.artifact_type == _CARTRIDGE:
            _verify_cartridge_image(manifest, config, layers)


def _manifests(layout: Path, index: oci.Index) -> Iterator[oci.Manifest]:
    for entry in index.manifests:
        if entry.media_type == oci.INDEX:
            yield from _manifests(layout, oci.Index.parse(oci.read_blob(layout, entry)))
        elif entry.media_type == oci.MANIFEST:
            yield oci.Manifest.parse(oci.read_blob(layout, entry))


def _verify_cartridge_image(manifest: oci.Manifest, config: bytes, layers: list[bytes]) -> None:
    if manifest.artifact_type != _CARTRIDGE:
        raise Refusal(f"the image has the artifactType {manifest.artifact_type}")
    if manifest.config.media_type != oci.EMPTY or config != b"{}":
        raise Refusal("the image's config is not the empty descriptor")
    if [layer.media_type for layer in manifest.layers] != [_LAYER]:
        raise Refusal("the image does not have exactly one layer, of SQLite")
    rom_digest = load_cartridge(layers[0]).rom_digest
    if manifest.layers[0].annotations.get(_ROM_DIGEST, rom_digest) != rom_digest:
        raise Refusal("the layer is annotated with the digest of another ROM")
