"""What the checks find."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from .errors import ParseError

Severity = Literal["needs", "warn", "fail"]
_ORDER: tuple[Severity, ...] = ("needs", "warn", "fail")


@dataclass(frozen=True)
class Finding:
    """One line of a report. `file` is relative to the harness."""

    severity: Severity
    message: str
    file: str | None = None
    line: int | None = None
    modules: tuple[str, ...] | None = None

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        return f"{place}: {self.message}" if place else self.message


@dataclass
class Findings:
    """Collects findings, and keeps the parsers' errors for `load` to raise."""

    parse_errors: list[ParseError] = field(default_factory=list)
    _found: list[Finding] = field(default_factory=list)
    _needs: dict[str, set[str]] = field(default_factory=dict)

    def fail(self, file: str, message: str, line: int | None = None) -> None:
        """Record a failure."""
        self._found.append(Finding("fail", message, file, line))

    def unparsable(self, file: str, error: Exception, line: int | None = None) -> None:
        """Record a parser's error as a failure."""
        self.fail(file, " ".join(str(error).split()), line)
        self.parse_errors.append(ParseError(f"{file}: {error}", file, line))

    def warn(self, file: str, message: str) -> None:
        """Record a warning."""
        self._found.append(Finding("warn", message, file))

    def need(self, message: str, modules: Iterable[str]) -> None:
        """Record a need. Equal needs merge, and one that no module has is dropped."""
        for module in modules:
            self._needs.setdefault(message, set()).add(module)

    def of(self, severity: Severity) -> list[Finding]:
        """Return the findings of one severity, by file and line."""
        if severity == "needs":
            return [Finding("needs", m, modules=tuple(sorted(s))) for m, s in self._needs.items()]
        found = (finding for finding in dict.fromkeys(self._found) if finding.severity == severity)
        return sorted(found, key=lambda finding: (finding.file or "", finding.line or 0))

    def ordered(self) -> list[Finding]:
        """Return every finding, with the first failure last, where a terminal shows it."""
        return [finding for severity in _ORDER for finding in reversed(self.of(severity))]
