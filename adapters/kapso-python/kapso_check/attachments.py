"""Finds the skills, agents, servers and hooks, and matches them with the manifest's lists."""

from . import commands, front_matter, hooks, servers
from .files import Files
from .machine import Machine
from .manifest import FILE, Manifest

Defined = dict[str, dict[str, str]]
"""For each kind, the file of each name."""


def check(files: Files, manifest: Manifest | None, machine: Machine) -> Defined:
    """Check all that the harness defines, listed or not, and return it."""
    table = files.json_table(servers.FILE, "mcpServers") if files.has(servers.FILE) else {}
    defined = {
        "skills": _folders(files, "skills", "SKILL.md"),
        "agents": {
            path.stem: f"agents/{path.name}"
            for path in files.children("agents")
            if path.suffix == ".md" and path.is_file()
        },
        "mcp_servers": dict.fromkeys(table or {}, servers.FILE),
        "hooks": _folders(files, "hooks", "hook.json"),
    }
    users = (manifest or Manifest()).users
    for kind in ("skills", "agents"):
        for name, file in defined[kind].items():
            if files.has(file):
                front_matter.check(files, file, name)
    for name, file in defined["hooks"].items():
        for program in hooks.check(files, file) if files.has(file) else []:
            commands.need_program(files, machine, program, users("hooks", name))
    for name, definition in (table or {}).items():
        server = servers.Server(files, name)
        server.check(definition)
        for program in server.programs:
            commands.need_program(files, machine, program, users("mcp_servers", name))
        for variable in server.variables:
            if machine.variable(variable) is None:
                files.findings.need(f"set the variable {variable}", users("mcp_servers", name))
    if manifest is not None:
        _match_lists(files, manifest, defined, servers_known=table is not None)
    return defined


def _folders(files: Files, parent: str, file: str) -> dict[str, str]:
    names = (path.name for path in files.children(parent) if path.is_dir())
    return {name: f"{parent}/{name}/{file}" for name in names}


def _match_lists(
    files: Files, manifest: Manifest, defined: Defined, *, servers_known: bool
) -> None:
    for (module, kind), items in manifest.lists.items():
        if kind == "mcp_servers" and not servers_known:
            continue
        for item in items:
            file = defined[kind].get(item.text)
            if file is None or not files.has(file):
                lack = f"lacks {file}" if file else "is not defined"
                files.findings.fail(FILE, f"'{item.text}' in {module}.{kind} {lack}", item.line)
    for kind, names in defined.items():
        for name, file in names.items():
            if not manifest.users(kind, name):
                files.findings.warn(file, f"'{name}' is in no module's {kind}")
