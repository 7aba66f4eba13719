"""The store of clones. An entry holds the clone, `tree/`, and its record, `source.json`."""

import hashlib
import json
import os
import re
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path
from urllib.parse import quote

from .errors import OtherError
from .machine import Machine
from .reference import GitReference, Located, bad_reference

_COMMIT = re.compile(r"[0-9a-fA-F]{4,64}")


@dataclass(frozen=True)
class _Record:
    origin: str
    rev: str
    commit: str
    moves: bool


def fetch(reference: GitReference, machine: Machine, *, refresh: bool = False) -> Located:
    """Clone on first use. With `refresh`, clone again unless the revision is fixed."""
    try:
        entry = _entry(reference, machine)
        record = _read(entry)
        if record is None or (refresh and record.moves):
            record = _clone(reference, entry, machine)
    except OSError as error:
        raise OtherError(f"cannot write to the store: {error}") from error
    tree = (entry / "tree").resolve()
    path = Path(os.path.realpath(tree / reference.subdirectory))
    if not (path.is_relative_to(tree) and path.is_dir()):
        raise bad_reference(f"{record.origin} has no folder '{reference.subdirectory}'")
    fragment = f"#{reference.subdirectory}" if reference.subdirectory else ""
    return Located(path, f"git:{record.origin}@{record.rev}{fragment}")


def _origin(reference: GitReference) -> str:
    return f"{reference.host}/{reference.repository}"


def _entry(reference: GitReference, machine: Machine) -> Path:
    origin = _origin(reference)
    name = f"{origin.replace('/', '-')}@{quote(reference.rev, safe='')}"
    entry = machine.path(machine.store) / name
    record = _read(entry)
    if record is None or record.origin == origin:
        return entry
    # `a-b/c` and `a/b-c` have one name, so the later of them gets a suffix.
    return entry.with_name(f"{name}~{hashlib.sha256(origin.encode()).hexdigest()[:8]}")


def _read(entry: Path) -> _Record | None:
    try:
        record = _Record(**json.loads((entry / "source.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return record if (entry / "tree").is_dir() else None


def _clone(reference: GitReference, entry: Path, machine: Machine) -> _Record:
    """Build the entry aside and swap it in, so that a failed clone leaves the store as it was."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".incoming-", dir=entry.parent) as scratch:
        fresh = Path(scratch, "new")
        fresh.mkdir()
        tree = str(fresh / "tree")
        machine.run("git", "clone", "-q", "-n", "-o", "origin", "--", reference.url, tree)
        commit, moves = _find_commit(reference, tree, machine)
        machine.run("git", "-C", tree, "checkout", "-q", "--detach", commit)
        record = _Record(_origin(reference), reference.rev, commit, moves)
        (fresh / "source.json").write_text(json.dumps(asdict(record)) + "\n", encoding="utf-8")
        if entry.exists():
            entry.rename(Path(scratch, "old"))
        fresh.rename(entry)
    return record


def _find_commit(reference: GitReference, tree: str, machine: Machine) -> tuple[str, bool]:
    """Return the revision's commit, and whether an update may move it."""
    rev = reference.rev
    candidates = [
        (f"refs/tags/{rev.removeprefix('refs/tags/')}", False),
        (
            "HEAD" if rev == "HEAD" else f"refs/remotes/origin/{rev.removeprefix('refs/heads/')}",
            True,
        ),
    ]
    if _COMMIT.fullmatch(rev):
        candidates.append((rev, False))
    for name, moves in candidates:
        try:
            commit = machine.run("git", "-C", tree, "rev-parse", "--verify", f"{name}^{{commit}}")
        except OtherError:
            continue
        return commit, moves
    raise OtherError(f"{_origin(reference)} has no revision '{rev}'")
