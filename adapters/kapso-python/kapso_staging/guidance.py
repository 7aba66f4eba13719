"""The guidance block of a prompt."""

from kapso_check.manifest import Manifest

from .contents import Contents
from .hosts import Host


def render(manifest: Manifest, contents: Contents, host: Host, paths: list[str]) -> str:
    """Return the pages, the attachments and the paths. An empty section is left out."""
    sections = {
        "Skills": [
            f"{name} (read {host.SKILLS}/{name}/SKILL.md): {skill.description}"
            for name, skill in contents.skills.items()
        ],
        "Delegates": [
            f"{name} ({host.DELEGATE_ADVICE} `{name}`): {agent.description}"
            for name, agent in contents.agents.items()
        ],
        "Tool servers": [f"{name} (call the tools mcp__{name}__*)" for name in contents.servers],
        "Paths": paths,
    }
    parts = [f"## Domain guidance (harness {manifest.name} {manifest.version})"]
    parts += contents.pages.values()
    for title, items in sections.items():
        if items:
            parts += (f"### {title}", "\n".join(f"* {item}" for item in items))
    return "\n\n".join(parts) + "\n\n"
