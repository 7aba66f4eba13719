"""Puts staged files in a session directory."""

import json
import shutil
from pathlib import Path

from .campaign import Campaign
from .invocation import Files
from .repository import refuse_tracked


def sync(campaign: Campaign, directory: Path, folder: str, files: Files) -> None:
    """Write these files, and remove the others that a host's last staging here wrote.

    The host's `folder` keeps the list. Nothing is touched if a path is tracked.
    """
    index = f"{folder}/harness-staged.json"
    earlier: list[str] = []
    if (directory / index).is_file():
        earlier = [*json.loads((directory / index).read_bytes()), index]
    if files:
        files = {**files, index: json.dumps(sorted(files)).encode()}
    stale = [path for path in earlier if path not in files and _is_inside(path)]
    refuse_tracked(campaign, directory, [*files, *stale])
    for path in stale:
        remove(directory / path)
    for path, content in files.items():
        put(directory / path, content)


def put(path: Path, content: bytes | Path) -> None:
    """Make a file or a link, unless it is there already. Never writes through a link."""
    if path.is_symlink():
        if path.readlink() == content:
            return
    elif path.is_file() and path.read_bytes() == content:
        return
    remove(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        path.symlink_to(content)
    else:
        path.write_bytes(content)


def remove(path: Path) -> None:
    """Remove a file, a link or a folder, if there is one."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _is_inside(path: str) -> bool:
    """A session can edit the list, so its paths are not trusted."""
    parts = Path(path).parts
    return bool(parts) and parts[0] != "/" and ".." not in parts
