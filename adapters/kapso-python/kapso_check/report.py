"""Runs every check on a directory."""

from dataclasses import dataclass
from pathlib import Path

from . import attachments, environment, pages
from .files import Files
from .findings import Findings
from .machine import Machine
from .manifest import Manifest
from .manifest import read as read_manifest

_NOUNS = {"skills": "skill", "agents": "agent", "mcp_servers": "server", "hooks": "hook"}


@dataclass(frozen=True)
class Report:
    """What the checks read and found."""

    manifest: Manifest
    defined: attachments.Defined
    pages: frozenset[str]
    findings: Findings

    @property
    def exit_code(self) -> int:
        """1 if anything failed, and otherwise 0."""
        return 1 if self.findings.of("fail") else 0

    @property
    def summary(self) -> str:
        """The first line of the printed report."""
        counts = ((len(self.defined[kind]), noun) for kind, noun in _NOUNS.items())
        listed = ", ".join(f"{n} {noun}{'' if n == 1 else 's'}" for n, noun in counts)
        return f"check {'failed' if self.exit_code else 'ok'} ({listed})"


def inspect(root: Path, machine: Machine) -> Report:
    """Check a harness. No failure stops the other checks."""
    files = Files(root)
    parsed = read_manifest(files)
    defined = attachments.check(files, parsed, machine)
    manifest = parsed or Manifest()
    present = pages.check(files, manifest, machine.page_warning_lines)
    environment.check(files, manifest, machine)
    return Report(manifest, defined, present, files.findings)
