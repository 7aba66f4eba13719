"""Checks a `hook.json`."""

import math
import re
import shlex
from collections.abc import Iterator

from . import commands
from .files import Files

_TOOL_EVENTS = ("PreToolUse", "PostToolUse", "PermissionRequest")
_SESSION_EVENTS = (
    "SessionStart",
    "SessionEnd",
    "UserPromptSubmit",
    "Stop",
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
)
_ASSIGNMENT = re.compile(r"[A-Za-z_][A-Za-z0-9_]*=")


def check(files: Files, file: str) -> list[str]:
    """Check the file, and return the programs that it runs."""
    programs: list[str] = []
    for event, entries in (files.json_table(file, "hooks") or {}).items():
        if event not in _TOOL_EVENTS + _SESSION_EVENTS:
            files.findings.fail(file, f"'{event}' is not an event")
        if not isinstance(entries, list):
            files.findings.fail(file, f"{event} must be a list of entries")
            continue
        for entry in entries:
            programs.extend(_entry(files, file, event, entry))
    return programs


def _entry(files: Files, file: str, event: str, entry: object) -> Iterator[str]:
    if not isinstance(entry, dict) or not isinstance(entry.get("hooks"), list):
        files.findings.fail(file, f"an entry of {event} must be an object with a hooks list")
        return
    for key in sorted(entry.keys() - {"matcher", "hooks"}):
        files.findings.fail(file, f"'{key}' has no meaning in an entry of {event}")
    if not isinstance(entry.get("matcher", ""), str):
        files.findings.fail(file, f"a matcher of {event} must be a string")
    elif "matcher" in entry and event in _SESSION_EVENTS:
        files.findings.fail(file, f"{event} is not about a tool, so it cannot have a matcher")
    for hook in entry["hooks"]:
        yield from _hook(files, file, event, hook)


def _hook(files: Files, file: str, event: str, hook: object) -> Iterator[str]:
    owner = f"a hook of {event}"
    if not isinstance(hook, dict) or not isinstance(hook.get("command"), str):
        files.findings.fail(file, f"{owner} must be an object with a command string")
        return
    for key in sorted(hook.keys() - {"type", "command", "timeout"}):
        files.findings.fail(file, f"'{key}' has no meaning in {owner}")
    if hook.get("type") != "command":
        files.findings.fail(file, f"the type of {owner} must be 'command'")
    timeout = hook.get("timeout", 1)
    if type(timeout) not in (int, float) or not -math.inf < timeout < math.inf:
        files.findings.fail(file, f"the timeout of {owner} must be a number")
    try:
        words = shlex.split(hook["command"])
    except ValueError as error:
        files.findings.unparsable(file, error)
        return
    commands.check_root_paths(files, file, owner, words)
    if program := next((word for word in words if not _ASSIGNMENT.match(word)), None):
        yield program
    else:
        files.findings.fail(file, f"the command of {owner} runs no program")
