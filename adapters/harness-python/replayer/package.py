"""The normalized package and its identity (HNS §10)."""

import hashlib
import json
import posixpath
from typing import Any, NamedTuple

from .envelope import read_envelope
from .failure import bad_package
from .manifest import Manifest
from .syntax import Form, canonical, restore_form


class Package(NamedTuple):
    id: str
    version: str
    title: str
    entry: str
    owner: str
    tools: list[str]
    skills: list[str]
    contract: str
    mind: str | None
    # Kept with its spans: types are checked at activation, when the source may be gone.
    program: Form

    @property
    def hash(self) -> str:
        heading = [self.id, self.version, self.title, self.entry, self.tools, self.skills]
        content = [heading, self.contract, self.mind, canonical(self.program)]
        return "b2-" + hashlib.blake2b(json.dumps(content).encode(), digest_size=32).hexdigest()

    def summary(self) -> dict[str, str]:
        names = ("id", "version", "hash", "title", "entry", "owner")
        return {name: getattr(self, name) for name in names}


def restore_package(stored: Any) -> Package:
    return Package._make([*stored[:-1], restore_form(stored[-1])])


def normalize(manifest: Manifest, contract: Form, mind: Form | None, program: Form) -> Package:
    for part in contract.rest:
        if part.head == "version":  # HNS §7
            raise bad_package("contract-version", "a contract has no version", part.span)
    entry = manifest.entry or "main"
    if entry.endswith(".yao"):
        entry = posixpath.basename(entry).removesuffix(".yao")
    return Package(
        manifest.id,
        manifest.version,
        manifest.title,
        entry,
        read_envelope(program, manifest.tools).owner,
        manifest.tools,
        manifest.skills,
        canonical(contract),
        canonical(mind) if mind else None,
        program,
    )
