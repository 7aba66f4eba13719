"""Reads what a harness gives one module."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

import yaml

from kapso_check.harness import Harness

from . import hooks
from .servers import Server, parse_server

_FRONT_MATTER = re.compile(r"(.*?)^---[ \t]*\r?$\n?(.*)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Document:
    """A skill or a delegate."""

    path: Path
    description: str
    body: str


@dataclass(frozen=True)
class Contents:
    """A module's pages by file, its attachments by name, and its hooks by event."""

    pages: dict[str, str]
    skills: dict[str, Document]
    agents: dict[str, Document]
    servers: dict[str, Server]
    hook_names: list[str]
    hooks: hooks.Table


def read(harness: Harness | None, module: str) -> Contents:
    """Read a module of a harness that passed its checks."""
    if harness is None:
        return Contents({}, {}, {}, {}, [], {})
    root, listed = harness.path, harness.manifest.names
    pages = [f"instructions/{page}.md" for page in ("guardrails", module) if page in harness.pages]
    servers = listed(module, "mcp_servers")
    defined = json.loads(_text(root / "mcp.json"))["mcpServers"] if servers else {}
    hook_names = list(dict.fromkeys(listed(module, "hooks")))
    tables = [json.loads(_text(root / f"hooks/{name}/hook.json"))["hooks"] for name in hook_names]
    return Contents(
        pages={page: _text(root / page) for page in pages},
        skills={n: _document(root / f"skills/{n}/SKILL.md") for n in listed(module, "skills")},
        agents={n: _document(root / f"agents/{n}.md") for n in listed(module, "agents")},
        servers={name: parse_server(defined[name], root) for name in servers},
        hook_names=[hooks.PROTECT_HARNESS, *hook_names],
        hooks=hooks.merge(tables, root),
    )


def _text(file: Path) -> str:
    return file.read_bytes().decode("utf-8-sig")


def _document(file: Path) -> Document:
    front_matter, body = _FRONT_MATTER.findall(_text(file).partition("\n")[2])[0]
    return Document(file, yaml.load(front_matter, yaml.BaseLoader)["description"], body)
