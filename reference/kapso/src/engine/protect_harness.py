"""A PreToolUse hook that denies a file tool's write under the folder in its first argument."""

import json
import re
import sys
from pathlib import Path

PATCH_HEADER = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)


def main() -> None:
    root = Path(sys.argv[1]).resolve()
    event = json.load(sys.stdin.buffer)
    given = event.get("tool_input") or {}
    targets = [given.get("file_path"), given.get("notebook_path")]
    targets += PATCH_HEADER.findall(str(given.get("command", "")))
    cwd = Path(event.get("cwd") or ".")
    if any(target and (cwd / target).resolve().is_relative_to(root) for target in targets):
        decision = {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": f"{root} is the harness, which no session may change.",
        }
        print(json.dumps({"hookSpecificOutput": decision}))


main()
