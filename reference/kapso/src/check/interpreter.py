"""Prints this interpreter's marker values, and the installed version of each package on stdin."""

import sys

# `-c` puts the working directory first, where a json.py would shadow the real one.
sys.path[:] = [entry for entry in sys.path if entry]


def main() -> None:
    import json
    import os
    import platform
    from importlib import metadata

    installed = {}
    for name in sys.stdin.read().split():
        try:
            installed[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            continue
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
