"""Installed packages, Objective defaults and the Agent's identity (Harness §5.1 and §5.2)."""

import os
from typing import Any

from .failure import Failure, bad_package
from .journal import Journal
from .package import Package, restore_package


class Catalog:
    def __init__(self, path: str) -> None:
        self._journal = Journal(path)
        self.agent: str = self._journal.put("agent", "id", "agent-" + os.urandom(8).hex())
        self.packages = {
            digest: restore_package(stored)
            for digest, stored in self._journal.section("package").items()
        }

    def install(self, package: Package) -> None:
        for digest, other in self.packages.items():
            if (other.id, other.version) == (package.id, package.version):
                code = "already-installed" if digest == package.hash else "conflicting-content"
                raise bad_package(code, f"{package.id} {package.version} is already installed")
        self._journal.put("package", package.hash, package)
        self.packages[package.hash] = package

    def resolve(self, reference: dict[str, Any]) -> Package:
        # Versions have no order (Harness §11), so the latest is the one installed last.
        for digest, package in reversed(self.packages.items()):
            if (
                package.id == reference["id"]
                and reference.get("version") in (None, package.version)
                and reference.get("hash") in (None, digest)
            ):
                return self._verified(digest)
        raise bad_package("not-installed", "no installed package matches the reference")

    def set_default(self, objective: str, reference: dict[str, Any]) -> None:
        choice = [objective, self.resolve(reference).hash]
        self._journal.put("default", str(len(self._journal.section("default"))), choice)

    def default(self, objective: str | None) -> Package:
        defaults = dict(self._journal.section("default").values())
        if objective not in defaults:
            raise bad_package("no-package", "no package was named, and there is no default")
        return self._verified(defaults[objective])

    def _verified(self, digest: str) -> Package:
        package = self.packages[digest]
        if package.hash != digest:
            raise Failure("internal", "hash-mismatch", "the stored package is corrupt")
        return package
