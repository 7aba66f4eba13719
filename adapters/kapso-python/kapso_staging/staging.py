"""Stages a module of a harness for one session."""

import os
from dataclasses import dataclass
from pathlib import Path

from kapso_check.harness import Harness

from . import contents, files, guidance, statement
from .campaign import Campaign
from .hosts import HOSTS
from .invocation import Files, Invocation, Request
from .loading import require_hash
from .records import identity
from .servers import Server

ROOT_VARIABLE = "KAPSO_HARNESS_ROOT"


@dataclass(frozen=True)
class Staged:
    """A directory that is ready for its host. `record` is `session.json`, less the runs."""

    directory: Path
    invocation: Invocation
    env: dict[str, str]
    guidance: str
    record: dict[str, object]


def stage(
    campaign: Campaign, harness: Harness | None, module: str, host_name: str, directory: Path
) -> Staged:
    """Stage a directory. With no harness, only the engine's own server is mounted."""
    if harness:
        require_hash(harness.path, harness.hash)
    host, given = HOSTS[host_name], contents.read(harness, module)
    gates = {"gated-knowledge": Server([campaign.gate])} if campaign.gate else {}
    timeout, web = campaign.machine.server_tool_timeout_seconds, module in campaign.web_modules
    invocation = host.invocation(Request(directory, given, given.servers | gates, timeout, web))
    skills: Files = {f"{host.SKILLS}/{n}": skill.path.parent for n, skill in given.skills.items()}
    shared = _shared_files(campaign.root, directory) if harness else {}
    files.sync(campaign, directory, host.FOLDER, invocation.files | skills | shared)
    prepared = campaign.prepared() if harness else []
    paths = [statement.FILE] if (directory / statement.FILE).is_file() else []
    paths += (f"prepared/{name}" for name in prepared)
    return Staged(
        directory,
        invocation,
        env=_environment(campaign, harness, given) | invocation.env,
        guidance=guidance.render(harness.manifest, given, host, paths) if harness else "",
        record={
            "module": module,
            "host": host_name,
            "harness": identity(harness),
            "session_dir": str(directory),
            "pages": list(given.pages),
            "skills": list(given.skills),
            "mcp_servers": list(given.servers),
            "agents": list(given.agents),
            "hooks": given.hook_names,
            "prepared": prepared,
        },
    )


def _shared_files(root: Path, directory: Path) -> Files:
    shared: Files = {}
    if not directory.samefile(root):
        if (root / statement.FILE).is_file():
            shared[statement.FILE] = (root / statement.FILE).read_bytes()
        if (root / "prepared").is_dir():
            link = os.path.relpath(root.resolve() / "prepared", directory.resolve())
            shared["prepared"] = Path(link)
    return shared


def _environment(
    campaign: Campaign, harness: Harness | None, given: contents.Contents
) -> dict[str, str]:
    env = {name: value for name, value in campaign.machine.env.items() if name != ROOT_VARIABLE}
    for server in given.servers.values():
        for name in server.references().values():
            if (value := campaign.machine.variable(name)) is not None:
                env[name] = value
    if harness:
        env[ROOT_VARIABLE] = str(harness.path)
    return env
