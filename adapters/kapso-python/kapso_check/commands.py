"""Checks the words of a command that a hook or a server runs."""

import os
import re
from collections.abc import Iterable

from .files import Files
from .machine import Machine

_ROOT = "${PLUGIN_ROOT}"
_PATH_END = re.compile(r"""[\s:;,|&<>)'"]|\Z""")


def check_root_paths(files: Files, file: str, owner: str, words: Iterable[str]) -> None:
    """Fail each `${PLUGIN_ROOT}` path that is absent."""
    for word in words:
        for rest in word.split(_ROOT)[1:]:
            # A word may be a path list or a nested script, so the path may end at any separator.
            paths = (f"{files.root}{rest[: end.start()]}" for end in _PATH_END.finditer(rest))
            if not any(map(os.path.exists, paths)):
                files.findings.fail(file, f"{owner} uses {_ROOT}{rest}, which is absent")


def need_program(files: Files, machine: Machine, program: str, modules: Iterable[str]) -> None:
    """Record a need for a program, unless the machine has it or it is the harness's to supply."""
    if _ROOT not in program and machine.locate(program) is None:
        files.findings.need(f"install the program {program}", modules)
