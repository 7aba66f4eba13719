"""The hash of a harness directory."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

_SKIPPED = (".git", "__pycache__")


def digest(root: Path) -> str:
    """Hash each path and its bytes, both ended by a NUL. A link counts as its target's text."""
    sha = hashlib.sha256()
    for name, path in sorted((os.fsencode(p.relative_to(root)), p) for p in _walk(root)):
        content = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
        for part in (name, b"\0", content, b"\0"):
            sha.update(part)
    return sha.hexdigest()


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name in _SKIPPED:
            continue
        if path.is_symlink() or path.is_file():
            if not path.name.endswith(".pyc"):
                yield path
        elif path.is_dir():
            yield from _walk(path)
