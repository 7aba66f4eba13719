"""The surroundings of a request, used in place of this process's own."""

import os
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import dotenv
from .errors import OtherError

_TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Machine:
    """A working directory, an environment, the bundled harnesses and the configuration."""

    cwd: Path
    env: Mapping[str, str]
    bundled: Path
    store: str = "~/.kapso/harnesses"
    page_warning_lines: int = 40
    setup_minutes: int = 20
    verification_minutes: int = 10
    verification_attempts: int = 2
    server_tool_timeout_seconds: int = 600

    def path(self, text: str) -> Path:
        """Make a path absolute, with this machine's home for a leading `~`."""
        if text.partition("/")[0] == "~" and "HOME" in self.env:
            text = self.env["HOME"] + text[1:]
        return self.cwd / text

    def locate(self, program: str) -> Path | None:
        """Find a bare name on `PATH`. A word with a slash only has to exist."""
        if "/" in program:
            path = self.path(program)
            return path if os.path.exists(path) else None
        search = self.env.get("PATH")
        for folder in search.split(os.pathsep) if search else []:
            path = self.cwd / folder / program
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
        return None

    def run(self, program: str, *arguments: str) -> str:
        """Return a program's output, or raise `OtherError` if it is absent or does not succeed."""
        path = self.locate(program)
        if path is None:
            raise OtherError(f"{program} is not on PATH")
        try:
            done = subprocess.run(
                [str(path), *arguments],
                cwd=self.cwd,
                env=self.env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_SECONDS,
                check=False,
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise OtherError(f"{program} did not run: {error}") from error
        if done.returncode != 0:
            raise OtherError(f"{program} exited with {done.returncode}: {done.stderr.strip()}")
        return done.stdout.strip()

    def variable(self, name: str) -> str | None:
        """Return a name's value in the environment, or else in the working directory's `.env`."""
        return self.env[name] if name in self.env else dotenv.read(self.cwd / ".env").get(name)

    def has_gpu(self) -> bool:
        """Whether `nvidia-smi -L` succeeds."""
        try:
            self.run("nvidia-smi", "-L")
        except OtherError:
            return False
        return True
