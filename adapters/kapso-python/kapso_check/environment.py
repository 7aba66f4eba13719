"""Checks the manifest's `environment`, which every module needs."""

import os
import shlex

from . import commands, interpreter, requirements
from .files import Files
from .machine import Machine
from .manifest import FILE, MODULES, Item, Manifest


def check(files: Files, manifest: Manifest, machine: Machine) -> None:
    """Compare the programs, packages and GPU that are asked for with what the machine has."""
    for command in manifest.commands:
        commands.need_program(files, machine, command.text, MODULES)
    if manifest.python:
        _check_python(files, manifest.python, machine)
    if manifest.gpu and not machine.has_gpu():
        files.findings.need("provide an NVIDIA GPU", MODULES)


def _check_python(files: Files, python: Item, machine: Machine) -> None:
    file = os.path.normpath(python.text)
    if os.path.isabs(file) or not files.has(file):
        message = f"environment.python: '{python.text}' is not a file relative to the harness"
        files.findings.fail(FILE, message, python.line)
        return
    wanted = requirements.read(files, file)
    found = interpreter.probe(machine) if wanted else None
    advice = f"python3 -m pip install -r {shlex.quote(str(files.root / file))}"
    if found is None:
        advice = f"a working python3 on PATH, then {advice}"
    for written, requirement in wanted.items():
        if found is None or not found.satisfies(requirement):
            files.findings.need(f"install {written} with {advice}", MODULES)
