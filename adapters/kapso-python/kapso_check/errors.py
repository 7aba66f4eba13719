"""Deliberate refusals. Each subclass has the name that the protocol gives it."""


class KapsoError(Exception):
    """A refusal, perhaps about a place in a file."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message)
        self.file = file
        self.line = line


class HarnessError(KapsoError):
    """The harness does not pass its checks."""


class ManifestError(HarnessError):
    """There is a failure in `harness.yaml`."""


class HarnessReferenceError(HarnessError):
    """The reference leads to no directory."""


class RunCheckpointIncompatibleError(KapsoError):
    """The campaign cannot be resumed with this harness."""


class ParseError(KapsoError):
    """A parser rejected its input."""


class OtherError(KapsoError):
    """A refusal for which the page names no class."""
