"""Reads a `.env` file."""

import re
from pathlib import Path

_ASSIGNMENT = re.compile(
    r"""^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*"""
    r"""(?:'([^']*)'|"((?:\\.|[^"\\])*)"|(.*?)(?:[ \t]+#.*|[ \t]*)$)""",
    re.MULTILINE,
)
_ESCAPE = re.compile(r'\\([\\"n])')


def read(file: Path) -> dict[str, str]:
    """Return the last value of each name, with no interpolation. A missing file assigns none."""
    try:
        text = file.read_text(encoding="utf-8-sig", errors="replace")
    except OSError:
        return {}
    return {
        name: single or bare or _ESCAPE.sub(lambda match: match[1].replace("n", "\n"), double)
        for name, single, double, bare in _ASSIGNMENT.findall(text)
    }
