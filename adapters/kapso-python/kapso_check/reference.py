"""The grammar of a harness reference."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from .errors import HarnessReferenceError
from .machine import Machine
from .manifest import NAME

_TAIL = r"(?:@(?P<rev>[^\s#-][^\s#]*))?(?:#(?P<subdirectory>.+))?"
_HOST = r"(?P<host>\w[\w.-]*)"
_REPOSITORY = r"(?P<repository>\w[\w.-]*(?:/[\w.-]+)+)/?"
_URL = re.compile(
    rf"git\+(?P<url>(?:https|ssh)://(?:\w[^@/\s]*@)?{_HOST}(?::\d+)?/{_REPOSITORY}){_TAIL}"
)
_SCP = re.compile(rf"(?P<url>\w[\w.-]*@{_HOST}:{_REPOSITORY}){_TAIL}")
_SHORTHAND = re.compile(rf"(?P<repository>\w[\w-]*/[\w.-]+)(?=[@#]){_TAIL}")


@dataclass(frozen=True)
class Located:
    """A harness directory, and where it came from."""

    path: Path
    source: str


@dataclass(frozen=True)
class GitReference:
    """A folder of a repository at a revision. `repository` is `owner/name`."""

    url: str
    host: str
    repository: str
    rev: str
    subdirectory: str


def bad_reference(problem: str) -> HarnessReferenceError:
    """Build the error that lists the accepted forms."""
    return HarnessReferenceError(
        f"{problem}. Give a GitHub shorthand (OWNER/REPO with @REV, #FOLDER or both), a git URL "
        "(git+https://..., git+ssh://... or git@HOST:...), a directory, or a bundled name."
    )


def parse(text: str, machine: Machine) -> Located | GitReference:
    """Try a bundled name, then the git forms, then a directory."""
    bundled = machine.cwd / machine.bundled / text
    if NAME.fullmatch(text) and os.path.isdir(bundled):
        return Located(bundled.resolve(), f"bundled:{text}")
    if match := _URL.fullmatch(text) or _SCP.fullmatch(text):
        return _git(match, match["url"], match["host"])
    if match := _SHORTHAND.fullmatch(text):
        return _git(match, f"https://github.com/{match['repository']}", "github.com")
    if text and os.path.isdir(machine.path(text)):
        path = machine.path(text).resolve()
        return Located(path, f"directory:{path}")
    raise bad_reference(f"'{text}' leads to no harness")


def _git(match: re.Match[str], url: str, host: str) -> GitReference:
    repository = match["repository"].removesuffix(".git")
    rev, subdirectory = match["rev"] or "HEAD", match["subdirectory"] or ""
    return GitReference(url, host.lower(), repository, rev, subdirectory)
