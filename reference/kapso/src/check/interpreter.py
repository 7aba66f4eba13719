"""Prints this interpreter's marker values, and the installed version of each package asked for.

It runs under `-I -S`, so nothing has yet been imported from the working folder, from PYTHONPATH
or from a folder that a .pth file adds. Those places are searched for metadata only.
"""

import json
import os
import platform
import site
import sys
from importlib import machinery, metadata
from pathlib import Path
from typing import Any


def refuse_imports_from(root: Path) -> None:
    """An editable install puts the harness on sys.path, where `site` looks for a sitecustomize."""

    def finder(entry: str) -> machinery.FileFinder:
        path = Path(entry).resolve()
        if root not in (path, *path.parents):
            raise ImportError(entry)
        # With no loaders, it finds no module.
        return machinery.FileFinder(entry)

    sys.path_hooks.insert(0, finder)


def package_folders(question: "dict[str, Any]") -> "list[str]":
    """Where the harness's scripts would find packages, in order."""
    folders = list(question["python_path"])
    if question["virtual_environment"]:
        prefix = Path(question["virtual_environment"])
        folders += map(str, prefix.glob("lib/python*/site-packages"))
        settings = (prefix / "pyvenv.cfg").read_bytes().replace(b" ", b"").lower()
        if b"include-system-site-packages=true" not in settings:
            return folders
    is_isolated = sys.prefix != sys.base_prefix and sys.base_prefix not in site.PREFIXES
    if not is_isolated and not os.environ.get("PYTHONNOUSERSITE"):
        folders.append(site.getusersitepackages())
    return folders + sys.path


def main() -> None:
    question = json.load(sys.stdin.buffer)
    refuse_imports_from(Path(question["harness"]).resolve())
    site.main()
    folders = package_folders(question)
    installed = {}
    for name in question["names"]:
        for package in metadata.distributions(name=name, path=folders):
            installed[name] = package.version
            break
    markers = {
        "implementation_name": sys.implementation.name,
        "implementation_version": ".".join(map(str, sys.implementation.version[:3])),
        "os_name": os.name,
        "platform_machine": platform.machine(),
        "platform_python_implementation": platform.python_implementation(),
        "platform_release": platform.release(),
        "platform_system": platform.system(),
        "platform_version": platform.version(),
        "python_full_version": platform.python_version().rstrip("+"),
        "python_version": ".".join(platform.python_version_tuple()[:2]),
        "sys_platform": sys.platform,
    }
    print(json.dumps({"markers": markers, "installed": installed}))


main()
