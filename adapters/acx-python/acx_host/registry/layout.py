"""Coordinates, their canonical paths, and the files at those paths (§17.1, §17.2)."""

import re
from pathlib import Path
from typing import Literal

from pydantic import Field

from ..documents import REVERSE_DNS, SEMVER, ClosedDocument, Refusal

_PLACES = {
    "agent": ("cartridges", "/cartridge.acx"),
    "workflow": ("cals", ".cal.json"),
    "agent-graph": ("graphs", ".agent-graph.json"),
}
_SUFFIXES = (".acx", ".cal.json", ".agent-graph.json")


class Coordinate(ClosedDocument):
    artifact_type: Literal["agent", "workflow", "agent-graph"]
    publisher_id: str = Field(pattern=f"^{REVERSE_DNS}$")
    id: str = Field(pattern=r"^[a-z][a-z0-9._-]{0,127}$")
    version: str = Field(pattern=f"^{SEMVER}$")
    digest: str = Field(pattern=r"^sha256:[0-9a-f]{64}$")

    @property
    def path(self) -> str:
        root, ending = _PLACES[self.artifact_type]
        return f"{root}/{self.publisher_id}/{self.id}/{self.version}{ending}"

    @property
    def series(self) -> tuple[str, str, str]:
        return self.artifact_type, self.publisher_id, self.id

    @property
    def precedence(self) -> tuple[list[int], bool, list[tuple[bool, int, str]]]:
        core, _, prerelease = self.version.partition("+")[0].partition("-")
        parts = [
            (False, int(p), "") if p.isdigit() else (True, 0, p) for p in prerelease.split(".")
        ]
        return [int(number) for number in core.split(".")], not prerelease, parts


def artifact_paths(folder: Path) -> list[str]:
    """Lists what is named like an artifact, canonical or not. Notes beside them are left out."""
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder")
    paths = []
    for root, _ in _PLACES.values():
        for file in (folder / root, *(folder / root).rglob("*")):
            path = file.relative_to(folder).as_posix()
            if file.is_symlink():
                raise Refusal(f"{path} is a symbolic link")
            if path.endswith(_SUFFIXES) and not file.is_dir():
                paths.append(path)
    return sorted(paths)


def read_inside(folder: Path, path: str) -> bytes:
    """Reads a regular file below `folder`, through no link."""
    file = folder
    for segment in path.split("/"):
        file /= segment
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,254}", segment) or file.is_symlink():
            raise Refusal(f"{path!r} is not a plain path in the registry")
    if not file.is_file():
        raise Refusal(f"{path} is not a file")
    return file.read_bytes()


def compare_registries(accepted: Path, proposed: Path) -> None:
    for path in artifact_paths(accepted):
        if read_inside(proposed, path) != read_inside(accepted, path):
            raise Refusal(f"{path} was accepted with other bytes")
