"""Skills, and the index of them (§5)."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml
from pydantic import Field

from ..container import Row
from ..documents import REVERSE_DNS, ClosedDocument, Refusal, digest, parse_json

_FRONTMATTER = re.compile(rb"---[ \t]*\r?\n(.*?)^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)


class Frontmatter(ClosedDocument):
    name: str = Field(max_length=64, pattern="^[a-z0-9]+(-[a-z0-9]+)*$")
    description: str = Field(min_length=1, max_length=1024)
    license: str = ""
    compatibility: str = Field(default="", min_length=1, max_length=500)
    metadata: dict[str, str] = Field(default_factory=dict)
    allowed_tools: str = Field(default="", alias="allowed-tools")


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    files: dict[str, bytes]
    """By their paths below the skill's folder."""


class _Loader(yaml.SafeLoader):
    """As in YAML 1.2, a key is unique, and a date or a word such as `no` is a string."""

    def construct_object(self, node: yaml.Node, deep: bool = False) -> Any:
        if isinstance(node, yaml.MappingNode):
            keys = [str(key.value) for key, _ in node.value]
            if len(keys) != len(set(keys)):
                raise yaml.YAMLError("a mapping has a key twice")
        elif isinstance(node, yaml.ScalarNode) and (
            node.tag.endswith(":timestamp") or node.value.lower() in ("yes", "no", "on", "off")
        ):
            return node.value
        return super().construct_object(node, deep)  # type: ignore[no-untyped-call,unused-ignore]


def read_frontmatter(content: bytes) -> Frontmatter:
    match = _FRONTMATTER.match(content)
    if not match:
        raise Refusal("SKILL.md does not begin with frontmatter")
    try:
        return Frontmatter.from_json(yaml.load(match[1].decode(), _Loader))
    except (yaml.YAMLError, ValueError, KeyError, RecursionError) as error:
        raise Refusal(f"the frontmatter is not YAML: {error}") from error


def read_skills(files: dict[str, bytes], index: list[Row]) -> list[Skill]:
    """Derives the skills from their files. The unsigned index is checked, and then not used."""
    folders: dict[str, dict[str, bytes]] = {}
    for name, content in sorted(files.items()):
        if match := re.fullmatch("rom/skills/([^/]+)/(.+)", name):
            folders.setdefault(match[1], {})[match[2]] = content
    skills = [_read_skill(folder, contents) for folder, contents in folders.items()]
    hashes = {f"rom/skills/{s.name}/SKILL.md": digest(s.files["SKILL.md"]) for s in skills}
    for row in index:
        _check_index_row(row, hashes)
    return skills


def _read_skill(folder: str, files: dict[str, bytes]) -> Skill:
    if "SKILL.md" not in files:
        raise Refusal(f"the skill {folder} has no SKILL.md")
    frontmatter = read_frontmatter(files["SKILL.md"])
    if frontmatter.name != folder:
        raise Refusal(f"the skill {frontmatter.name} is in the folder {folder}")
    if any(str(parent) in files for path in files for parent in Path(path).parents):
        raise Refusal(f"the skill {folder} has a file and a folder of one name")
    return Skill(folder, frontmatter.description, files)


def _check_index_row(row: Row, hashes: dict[str, str]) -> None:
    path = str(row.get("sqlar_path"))
    if hashes.get(path) != "sha256:" + str(row.get("content_sha256")).removeprefix("sha256:"):
        raise Refusal(f"acx_skill has a hash for {path} that is not that of a skill there")
    if row.get("schema_version") != "acx.skill/1":
        raise Refusal(f"acx_skill has an unknown schema version for {path}")
    ext = {} if row.get("ext") is None else parse_json(str(row["ext"]))
    if not isinstance(ext, dict) or not all(re.fullmatch(REVERSE_DNS, key) for key in ext):
        raise Refusal(f"the ext of {path} is not keyed by reverse-DNS names")


def install_skills(skills: list[Skill], folder: Path) -> None:
    for skill in skills:
        for path, content in skill.files.items():
            target = folder / skill.name / path
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
