"""Merges a module's hooks into the table that both hosts read."""

import math
import re
import shlex
import sys
from pathlib import Path
from typing import Any

Table = dict[str, list[dict[str, Any]]]
"""The entries of each event."""

PROTECT_HARNESS = "protect-harness"
_ROOT = "${PLUGIN_ROOT}"
_FILE_TOOLS = "^(apply_patch|Write|(Multi|Notebook)?Edit)$"
_QUOTED_OR_ROOT = re.compile(r"""\\.|'[^']*'|"(?:\\.|[^"\\])*"|\$\{PLUGIN_ROOT\}""", re.DOTALL)


def merge(tables: list[Table], root: Path) -> Table:
    """Put `protect-harness` first, and then these in order."""
    script = Path(__file__).with_name("protect_harness.py")
    command = shlex.join([sys.executable, "-IS", str(script), str(root)])
    merged: Table = {
        "PreToolUse": [{"matcher": _FILE_TOOLS, "hooks": [{"type": "command", "command": command}]}]
    }
    for table in tables:
        for event, entries in table.items():
            merged.setdefault(event, []).extend(
                {**entry, "hooks": [_staged(hook, str(root)) for hook in entry["hooks"]]}
                for entry in entries
            )
    return merged


def _staged(hook: dict[str, Any], root: str) -> dict[str, Any]:
    command = _QUOTED_OR_ROOT.sub(lambda match: _expand(match[0], root), hook["command"])
    # A host drops every hook if one timeout is not a whole number above 0.
    timeout = {"timeout": math.ceil(hook["timeout"])} if hook.get("timeout", 0) > 0 else {}
    return {"type": "command", "command": command, **timeout}


def _expand(part: str, root: str) -> str:
    """Escape the root as the quotes around it require."""
    if part.startswith("'"):
        return part.replace(_ROOT, root.replace("'", r"'\''"))
    if part.startswith('"'):
        return part.replace(_ROOT, re.sub(r'["$`\\]', r"\\\g<0>", root))
    return part.replace(_ROOT, shlex.quote(root))
