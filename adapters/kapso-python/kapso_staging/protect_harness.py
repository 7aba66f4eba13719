"""The `protect-harness` hook. Its argument is the harness directory, and stdin has the call."""

import json
import os
import re
import sys

_PATCHED = re.compile(r"^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\S)", re.MULTILINE)


def main(root: str) -> None:
    """Block a call that writes under `root`, whether or not it goes through a link."""
    call = json.load(sys.stdin)
    given = call["tool_input"]
    if call["tool_name"] == "apply_patch":
        paths = _PATCHED.findall(given["command"])
    else:
        paths = [given[key] for key in ("file_path", "notebook_path") if key in given]
    for path in paths:
        target = os.path.join(call.get("cwd", ""), path)
        forms = (os.path.abspath(target), os.path.realpath(target))
        if any(os.path.commonpath([root, form]) == root for form in forms):
            reason = f"{path} belongs to the harness at {root}, which no session may change."
            print(json.dumps({"decision": "block", "reason": reason}))
            return


if __name__ == "__main__":
    main(sys.argv[1])
