"""Asks the machine's `python3` what it is and what it has installed."""

import json
from dataclasses import dataclass

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion

from .errors import OtherError
from .machine import Machine

# That interpreter may have nothing but its standard library.
_PROBE = """
import sys
sys.path[:] = filter(None, sys.path)
import importlib.metadata, json, os, platform
v = sys.implementation.version
level = "" if v.releaselevel == "final" else v.releaselevel[0] + str(v.serial)
markers = {
    "implementation_name": sys.implementation.name,
    "implementation_version": "%d.%d.%d" % v[:3] + level,
    "os_name": os.name,
    "platform_machine": platform.machine(),
    "platform_python_implementation": platform.python_implementation(),
    "platform_release": platform.release(),
    "platform_system": platform.system(),
    "platform_version": platform.version(),
    "python_full_version": platform.python_version(),
    "python_version": "%d.%d" % sys.version_info[:2],
    "sys_platform": sys.platform,
}
found = [d.metadata or {} for d in importlib.metadata.distributions()]
print(json.dumps([markers, [[m.get("Name"), m.get("Version")] for m in found]]))
"""


@dataclass(frozen=True)
class Interpreter:
    """An interpreter's marker values, and its packages' versions by canonical name."""

    markers: dict[str, str]
    versions: dict[str, str]

    def satisfies(self, requirement: Requirement) -> bool:
        """Whether a requirement is met or does not apply. Its extras are not followed."""
        try:
            if requirement.marker and not requirement.marker.evaluate(self.markers):
                return True
        except (ValueError, KeyError):
            pass  # A marker that cannot be evaluated excuses nothing.
        version = self.versions.get(canonicalize_name(requirement.name))
        if version is None:
            return False
        specifier = requirement.specifier
        try:
            return not specifier or specifier.contains(version, prereleases=True)
        except InvalidVersion:
            return False


def probe(machine: Machine) -> Interpreter | None:
    """Describe the `python3` on `PATH`, if there is one that works."""
    try:
        output = machine.run("python3", "-B", "-c", _PROBE)
        markers, packages = json.loads(output.rpartition("\n")[2])
    except (OtherError, ValueError):
        return None
    # Of two installations, the earlier on `sys.path` is the one that is imported.
    return Interpreter(
        markers, {canonicalize_name(name): v or "" for name, v in reversed(packages) if name}
    )
