"""Parses and validates `harness.yaml`."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import yaml

from .files import Files
from .nodes import SPELLED, TEXT, line_of, scalar, type_of

FILE = "harness.yaml"
NAME = re.compile(r"[a-z0-9][a-z0-9-]*")
MODULES = (
    "setup",
    "ideation",
    "implementation",
    "verification",
    "feedback",
    "learning",
    "deployment",
)
KINDS = ("skills", "mcp_servers", "agents", "hooks")
_REQUIRED = ("schema_version", "name", "version", "description")


@dataclass(frozen=True)
class Item:
    """A string of the manifest, and its line."""

    text: str
    line: int


@dataclass
class Manifest:
    """The valid parts of a manifest. `lists` is keyed by module and kind."""

    name: str = ""
    version: str = ""
    python: Item | None = None
    commands: list[Item] = field(default_factory=list)
    gpu: bool = False
    lists: dict[tuple[str, str], list[Item]] = field(default_factory=dict)

    def names(self, module: str, kind: str) -> list[str]:
        """Return what a module lists of one kind, in order."""
        return [item.text for item in self.lists.get((module, kind), [])]

    def users(self, kind: str, name: str) -> list[str]:
        """Return the modules that list an attachment."""
        return [module for module in MODULES if name in self.names(module, kind)]


def read(files: Files) -> Manifest | None:
    """Read as much as is valid. There is no manifest if the file holds no mapping."""
    text = files.text(FILE)
    root = None if text is None else files.yaml_mapping(FILE, text)
    return None if root is None else _Reader(files).manifest(root)


@dataclass(frozen=True)
class _Reader:
    files: Files

    def manifest(self, root: yaml.Node) -> Manifest:
        top = self.fields(root, "the manifest", (*_REQUIRED, "environment", "modules"))
        for key in _REQUIRED:
            if key not in top:
                self.fail(root, f"{key} is required")
        if "schema_version" in top and scalar(top["schema_version"], ("int",)) != "1":
            self.fail(top["schema_version"], "schema_version must be the integer 1")
        self.string(top.get("description"), "description", TEXT)
        manifest = Manifest()
        if name := self.string(top.get("name"), "name", SPELLED):
            manifest.name = name.text
            if not NAME.fullmatch(name.text):
                self.fail(top["name"], f"name '{name.text}' must match {NAME.pattern}")
        if version := self.string(top.get("version"), "version", SPELLED):
            manifest.version = version.text
        self.environment(top.get("environment"), manifest)
        for module, node in self.fields(top.get("modules"), "modules", MODULES).items():
            for kind, names in self.fields(node, f"modules.{module}", KINDS).items():
                manifest.lists[module, kind] = self.strings(names, f"modules.{module}.{kind}")
        return manifest

    def environment(self, node: yaml.Node | None, manifest: Manifest) -> None:
        fields = self.fields(node, "environment", ("python", "commands", "gpu"))
        given = {key: value for key, value in fields.items() if type_of(value) != "null"}
        manifest.python = self.string(given.get("python"), "environment.python", TEXT)
        manifest.commands = self.strings(given.get("commands"), "environment.commands")
        if "gpu" in given:
            flag = scalar(given["gpu"], ("bool",))
            if flag is None:
                self.fail(given["gpu"], "environment.gpu must be true or false")
            else:
                manifest.gpu = flag.lower() in ("true", "yes", "on")

    def fields(
        self,
        node: yaml.Node | None,
        where: str,
        allowed: Collection[str],
        merging: tuple[yaml.Node, ...] = (),
    ) -> dict[str, yaml.Node]:
        """Return a mapping's allowed fields, with those that `<<` merges in."""
        if node is None or type_of(node) == "null":
            return {}
        if not isinstance(node, yaml.MappingNode) or node in merging:
            self.fail(node, f"{where} must be a mapping")
            return {}
        own: dict[str, yaml.Node] = {}
        merged: dict[str, yaml.Node] = {}
        for key, value in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else "?"
            if type_of(key) == "merge":
                for base in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                    merged = self.fields(base, where, allowed, (*merging, node)) | merged
            elif name not in allowed:
                self.fail(key, f"'{name}' has no meaning in {where}")
            elif name in own:
                self.fail(key, f"'{name}' is repeated in {where}")
            else:
                own[name] = value
        return merged | own

    def strings(self, node: yaml.Node | None, where: str) -> list[Item]:
        if node is None or type_of(node) == "null":
            return []
        if not isinstance(node, yaml.SequenceNode):
            self.fail(node, f"{where} must be a list")
            return []
        items = (self.string(child, f"each of {where}", TEXT) for child in node.value)
        return [item for item in items if item]

    def string(self, node: yaml.Node | None, where: str, types: tuple[str, ...]) -> Item | None:
        if node is None:
            return None
        text = scalar(node, types)
        if text is None:
            self.fail(node, f"{where} must be a string that is not blank")
            return None
        return Item(text, line_of(node))

    def fail(self, node: yaml.Node, message: str) -> None:
        self.files.findings.fail(FILE, message, line_of(node))
