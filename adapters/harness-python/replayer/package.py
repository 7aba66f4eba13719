"""The normalized package and its identity (HNS §10)."""

import hashlib
import json
import posixpath
from typing import Any, NamedTuple

from .envelope import read_envelope
from .failure import bad_package
from .functions import read_functions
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
    functions: list[Form]
    program: Form

    @property
    def hash(self) -> str:
        heading = [self.id, self.version, self.title, self.entry, self.tools, self.skills]
        code = [canonical(form) for form in (*self.functions, self.program)]
        content = [heading, self.contract, self.mind, *code]
        return "b2-" + hashlib.blake2b(json.dumps(content).encode(), digest_size=32).hexdigest()

    def summary(self) -> dict[str, str]:
        names = ("id", "version", "hash", "title", "entry", "owner")
        return {name: getattr(self, name) for name in names}


def restore_package(stored: Any) -> Package:
    *plain, functions, program = stored
    return Package._make([*plain, list(map(restore_form, functions)), restore_form(program)])


def normalize(
    manifest: Manifest, contract: Form, mind: Form | None, functions: list[Form], program: Form
) -> Package:
    for part in contract.rest:
        if part.head == "version":  # HNS §7
            raise bad_package("contract-version", "a contract has no version", part.span)
    entry = manifest.entry or "main"
    if entry.endswith(".yao"):
        entry = posixpath.basename(entry).removesuffix(".yao")
    envelope = read_envelope(program, manifest.tools)
    if functions and not envelope.declares_tools:  # HNS §9.2
        raise bad_package(
            "missing-tools", "with functions, an entry declares its tools", program.span
        )
    declared = read_functions(functions)
    return Package(
        manifest.id,
        manifest.version,
        manifest.title,
        entry,
        envelope.owner,
        manifest.tools,
        manifest.skills,
        canonical(contract),
        canonical(mind) if mind else None,
        [declared[name].form for name in sorted(declared)],
        program,
    )
