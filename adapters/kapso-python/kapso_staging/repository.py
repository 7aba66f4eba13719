"""What the engine asks of git."""

import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from kapso_check.errors import HarnessError

from .campaign import Campaign

_IGNORED = (".claude/", ".agents/", ".codex/", "kapso_task.md", "prepared", ".kapso/")


def _git(campaign: Campaign, directory: Path, *arguments: str) -> str:
    return campaign.machine.run("git", "-C", str(directory), *arguments)


def ignore_staging(campaign: Campaign) -> None:
    """Use `info/exclude`, which holds for every worktree and needs no commit."""
    file = campaign.root / _git(campaign, campaign.root, "rev-parse", "--git-path", "info/exclude")
    file.parent.mkdir(exist_ok=True)
    with file.open("a", encoding="utf-8") as rules:
        rules.write("\n".join(("", *_IGNORED, "")))


def refuse_tracked(campaign: Campaign, directory: Path, paths: Collection[str]) -> None:
    """Raise if a checkout tracks one of these paths, a file under one, or a link above one."""
    if not paths or not (directory / ".git").exists():
        return
    tops = {Path(path).parts[0] for path in paths}
    listed = _git(campaign, directory, "ls-files", "-z", "--", *tops)
    for tracked in map(Path, filter(None, listed.split("\0"))):
        for path in paths:
            if tracked.is_relative_to(path) or Path(path).is_relative_to(tracked):
                raise HarnessError(f"cannot write {path}: the repository tracks {tracked}")


def write_diff(campaign: Campaign, branch: str, file: Path) -> None:
    """Write what a branch has changed since it left `main`."""
    revisions = f"refs/heads/main...refs/heads/{branch}"
    options = ("--binary", "--no-color", "--no-ext-diff", f"--output={file}")
    _git(campaign, campaign.root, "diff", *options, revisions, "--")


@contextmanager
def detached_worktree(campaign: Campaign, branch: str) -> Iterator[Path]:
    """Check a branch's commit out for the length of a block."""
    tree = tempfile.mkdtemp(prefix="worktree-", dir=campaign.records.folder)
    _git(campaign, campaign.root, "worktree", "add", "--detach", tree, f"refs/heads/{branch}")
    try:
        yield Path(tree)
    finally:
        _git(campaign, campaign.root, "worktree", "remove", "--force", tree)
