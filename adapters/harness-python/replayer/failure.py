"""Classified failures (Harness §10, Yao Semantics §10)."""

from typing import Any, NamedTuple

CATCHABLE = frozenset({"value", "inference", "tool", "resource"})


class Span(NamedTuple):
    file: str | None
    line: int
    column: int
    offset: int


class Failure(Exception):
    def __init__(self, kind: str, code: str, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.kind = kind
        self.code = code
        self.message = message
        self.span = span
        self.catchable = kind in CATCHABLE
        self.parallel = False

    def __reduce__(self) -> tuple[Any, ...]:
        # By default an exception is unpickled from its message alone.
        return Failure, (self.kind, self.code, self.message), self.__dict__

    def report(self) -> dict[str, Any]:
        report: dict[str, Any] = {"class": self.kind, "code": self.code, "message": self.message}
        if self.span:
            report["span"] = self.span._asdict()
        if self.parallel:
            report["parallel"] = True
        return report


class Stopped(Exception):
    """Unwinds a worker whose Evaluation was cancelled or closed. No `fallback` sees it."""


def bad_package(code: str, message: str, span: Span | None = None) -> Failure:
    return Failure("invalid-package", code, message, span)


def bad_entry(code: str, message: str, span: Span) -> Failure:
    return Failure("invalid-entry", code, message, span)


def over_limit(what: str, limit: int, span: Span | None) -> Failure:
    return Failure("resource", "over-limit", f"more than {limit} {what}", span)
