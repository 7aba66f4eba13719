"""A campaign, as one command sees it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

from kapso_check.machine import Machine

from .invocation import Invocation
from .records import Records


@dataclass(frozen=True)
class Run:
    """One start of a host."""

    role: str
    timeout_seconds: float | None
    invocation: Invocation


@dataclass(frozen=True)
class Campaign:
    """A repository and its settings. `program` gives the host's command for a role."""

    machine: Machine
    root: Path
    reference: str | None
    host: str
    program: Callable[[str], list[str]]
    web_modules: Collection[str]
    gate: str | None
    runs: list[Run] = field(default_factory=list)

    @property
    def records(self) -> Records:
        return Records(self.root / ".kapso")

    def prepared(self) -> list[str]:
        """Return the names of the prepared resources."""
        return sorted(path.name for path in self.root.glob("prepared/*") if path.is_dir())
