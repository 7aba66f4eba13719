"""The operations on a reference: check, load, update and resolve."""

from . import store
from .digest import digest
from .errors import HarnessError, ManifestError, OtherError
from .findings import Findings
from .harness import Harness
from .machine import Machine
from .manifest import FILE
from .reference import Located, parse
from .report import Report, inspect


def check(reference: str, machine: Machine) -> Report:
    """Do `kapso harness check`."""
    return inspect(resolve(reference, machine).path, machine)


def load(reference: str, machine: Machine) -> Harness:
    """Do `load_harness`."""
    located = resolve(reference, machine)
    report = inspect(located.path, machine)
    _raise_failures(located, report.findings)
    try:
        sha = digest(located.path)
    except OSError as error:
        raise OtherError(f"cannot hash the harness: {error}") from error
    needs = report.findings.of("needs")
    return Harness(located.path, located.source, sha, report.manifest, report.pages, needs)


def update(reference: str, machine: Machine) -> None:
    """Do `kapso harness update`. The new contents are checked when they are next used."""
    parsed = parse(reference, machine)
    if isinstance(parsed, Located):
        raise OtherError(f"{parsed.source} is not a clone, so there is nothing to update")
    store.fetch(parsed, machine, refresh=True)


def resolve(reference: str, machine: Machine) -> Located:
    """Find a reference's directory, and clone it if need be."""
    parsed = parse(reference, machine)
    return parsed if isinstance(parsed, Located) else store.fetch(parsed, machine)


def _raise_failures(located: Located, findings: Findings) -> None:
    if findings.parse_errors:
        raise findings.parse_errors[0]
    failures = findings.of("fail")
    message = "; ".join(map(str, failures))
    for failure in failures:
        if failure.file == FILE and failure.line is not None:
            raise ManifestError(message, str(located.path / FILE), failure.line)
    if failures:
        raise HarnessError(message)
