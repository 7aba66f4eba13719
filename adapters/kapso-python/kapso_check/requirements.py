"""Parses a requirements file."""

import re
from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement

from .files import Files

_COMMENT = re.compile(r"(?:^|\s)#.*")
_OPTIONS = re.compile(r"\s--[a-z].*")


def read(files: Files, file: str) -> dict[str, Requirement]:
    """Return the requirements, keyed by how each was written."""
    requirements: dict[str, Requirement] = {}
    for number, line in _logical_lines(files.text(file) or ""):
        if line and not line.startswith("-"):
            written = _OPTIONS.sub("", line).rstrip()
            try:
                requirements[written] = Requirement(written)
            except InvalidRequirement as error:
                files.findings.unparsable(file, error, number)
    return requirements


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Drop comments and join continued lines. Each line has the number of its first part."""
    start, joined = 1, ""
    for number, physical in enumerate([*text.split("\n"), ""], 1):
        line = _COMMENT.sub("", physical)
        joined += line.removesuffix("\\")
        if not line.endswith("\\"):
            yield start, joined.strip()
            start, joined = number + 1, ""
