"""The JSON records under a campaign's `.kapso/`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypedDict, cast

from kapso_check.errors import OtherError
from kapso_check.harness import Harness

from .budget import Budget

_PHASES = ("harness_setup", "ideation", "implementation", "verification", "feedback")


class Identity(TypedDict):
    name: str
    version: str
    hash: str
    source: str


class Launch(TypedDict):
    harness: Identity | None
    brief: str
    budget: dict[str, Any]
    started: float


class Setup(TypedDict):
    done: bool
    prepared: list[str]
    cost_usd: float


class Verdict(TypedDict):
    verdict: str
    summary: str
    findings: list[dict[str, str]]


class Node(TypedDict):
    branch: str
    score: float | None
    rejected: bool
    verification: Verdict | None


class Checkpoint(TypedDict):
    schema: int
    harness: Identity | None
    harness_setup: Setup | None
    nodes: list[Node]


def identity(harness: Harness | None) -> Identity | None:
    """Return what every record says of a harness."""
    if harness is None:
        return None
    name, version = harness.manifest.name, harness.manifest.version
    return Identity(name=name, version=version, hash=harness.hash, source=harness.source)


def describe(harness: Identity | None) -> str:
    """Name a harness in a message."""
    return "{name} {version} ({hash})".format(**harness) if harness else "no harness"


def write(file: Path, record: object) -> None:
    """Replace a record in one step."""
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".new")
    draft.write_text(json.dumps(record, sort_keys=True) + "\n", encoding="ascii")
    draft.replace(file)


@dataclass(frozen=True)
class Records:
    """The records in one `.kapso/`."""

    folder: Path

    def launch(self) -> Launch:
        return cast(Launch, self._read("launch.json"))

    def checkpoint(self) -> Checkpoint:
        return cast(Checkpoint, self._read("run_state.json"))

    def timeout(self, minutes: float) -> float:
        """Return the seconds that a session may have if it starts now."""
        launch = self.launch()
        return Budget(**launch["budget"]).clamp(minutes, launch["started"])

    def save(self, checkpoint: Checkpoint) -> None:
        """Write the checkpoint, and the status that follows from it."""
        write(self.folder / "run_state.json", checkpoint)
        status: dict[str, object] = {"harness": checkpoint["harness"], "phases": _PHASES}
        if setup := checkpoint["harness_setup"]:
            status["harness_setup"] = {"prepared": setup["prepared"]}
        write(self.folder / "status.json", status)

    def _read(self, name: str) -> object:
        try:
            return json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError) as error:
            raise OtherError(f"the campaign has no readable {name}: {error}") from error
