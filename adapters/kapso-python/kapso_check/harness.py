"""A loaded harness."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .findings import Finding
from .manifest import KINDS, Manifest


@dataclass(frozen=True)
class Harness:
    """A harness that passed its checks."""

    path: Path
    source: str
    hash: str
    manifest: Manifest
    pages: frozenset[str]
    needs: list[Finding]

    def label(self) -> str:
        """Return the name, the version and the start of the hash."""
        return f"{self.manifest.name} {self.manifest.version} ({self.hash[:12]})"

    def has_content(self, module: str) -> bool:
        """Whether a module has its own page or lists anything. The guardrails do not count."""
        return module in self.pages or any(self.manifest.names(module, kind) for kind in KINDS)

    def missing_for(self, modules: Iterable[str]) -> list[str]:
        """Return the unmet needs of any of these modules."""
        wanted = set(modules)
        return [need.message for need in self.needs if wanted.intersection(need.modules or ())]
