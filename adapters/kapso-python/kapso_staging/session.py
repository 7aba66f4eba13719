"""Runs a host in a staged directory, and keeps the session's record."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from kapso_check.errors import OtherError

from . import records
from .campaign import Campaign, Run
from .staging import Staged


@dataclass(frozen=True)
class Session:
    """A session whose record is `owner/.kapso/sessions/name/`. `stream` is relative to `owner`."""

    campaign: Campaign
    staged: Staged
    role: str
    name: str
    owner: Path | None = None
    stream: str | None = None

    def command(self) -> list[str]:
        """Return the host's program and arguments."""
        return [*self.campaign.program(self.role), *self.staged.invocation.arguments]

    def run(self, task: str, *options: str, timeout: float | None = None) -> float:
        """Run the host once on the guidance and a task, and return the cost in dollars."""
        prompt = f"{self.staged.guidance}## Your task\n\n{task}\n"
        return self.start([*self.command(), *options], prompt, timeout)

    def start(self, command: Sequence[str], prompt: str, timeout: float | None = None) -> float:
        """Run a command that starts the host. A run that fails is recorded, and raises nothing."""
        self.campaign.runs.append(Run(self.role, timeout, self.staged.invocation))
        try:
            done = subprocess.run(
                command,
                cwd=self.staged.directory,
                env=self.staged.env,
                input=prompt.encode(),
                stdout=subprocess.PIPE,
                timeout=timeout,
                check=False,
            )
        except subprocess.TimeoutExpired as expired:
            return self._record(expired.stdout or b"", None)
        except OSError as error:
            raise OtherError(f"the host did not start: {error}") from error
        return self._record(done.stdout, done.returncode)

    def _record(self, events: bytes, exit_code: int | None) -> float:
        owner, folder = self.owner or self.campaign.root, f".kapso/sessions/{self.name}"
        stream = self.stream or f"{folder}/stream.jsonl"
        (owner / stream).parent.mkdir(parents=True, exist_ok=True)
        with (owner / stream).open("ab") as output:
            output.write(events.removesuffix(b"\n") + b"\n" if events else b"")
        file, cost = owner / folder / "session.json", _cost(events)
        runs = json.loads(file.read_bytes())["runs"] if file.exists() else []
        runs.append({"exit_code": exit_code, "cost_usd": cost})
        records.write(file, {**self.staged.record, "stream": stream, "runs": runs})
        return cost


def _cost(events: bytes) -> float:
    """Claude Code's last event has the cost. Codex reports none."""
    try:
        return float(json.loads(events.splitlines()[-1])["total_cost_usd"])
    except (LookupError, TypeError, ValueError):
        return 0.0
