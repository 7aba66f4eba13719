"""Installed packages, Objective defaults and the Agent's identity (Harness §5.1 and §5.2)."""

import hashlib
import json
import os
from typing import Any, Protocol

from .failure import Failure, bad_package
from .package import Package, restore_package


class WriteOnceMap(Protocol):
    def section(self, kind: str) -> dict[str, Any]:
        """The entries of one kind, oldest first."""

    def put(self, kind: str, key: str, value: Any) -> Any:
        """Stores `value` unless the key is taken, and returns what the key holds."""


class Catalog:
    """Keeps no copy of its entries, so several processes may share them."""

    def __init__(self, entries: WriteOnceMap) -> None:
        self._entries = entries
        self.agent: str = entries.put("agent", "id", "agent-" + os.urandom(8).hex())

    def packages(self) -> list[Package]:
        return list(map(_verified, self._entries.section("package").values()))

    def install(self, package: Package) -> None:
        key = hashlib.sha256(json.dumps([package.id, package.version]).encode()).hexdigest()
        entry = {"hash": package.hash, "package": package, "install": os.urandom(8).hex()}
        stored = self._entries.put("package", key, entry)
        if stored["install"] != entry["install"]:
            code = "already-installed" if stored["hash"] == package.hash else "conflicting-content"
            raise bad_package(code, f"{package.id} {package.version} is already installed")

    def resolve(self, reference: dict[str, Any]) -> Package:
        # Versions have no order (Harness §11), so the latest is the one installed last.
        for package in reversed(self.packages()):
            if (
                package.id == reference["id"]
                and reference.get("version") in (None, package.version)
                and reference.get("hash") in (None, package.hash)
            ):
                return package
        raise bad_package("not-installed", "no installed package matches the reference")

    def set_default(self, objective: str, reference: dict[str, Any]) -> None:
        package = self.resolve(reference)
        choice = [objective, {"id": package.id, "hash": package.hash}]
        self._entries.put("default", os.urandom(8).hex(), choice)

    def default(self, objective: str | None) -> Package:
        defaults = dict(self._entries.section("default").values())
        if objective not in defaults:
            raise bad_package("no-package", "no package was named, and there is no default")
        return self.resolve(defaults[objective])


def _verified(entry: dict[str, Any]) -> Package:
    package = restore_package(entry["package"])
    if package.hash != entry["hash"]:
        raise Failure("internal", "hash-mismatch", "the stored package is corrupt")
    return package
