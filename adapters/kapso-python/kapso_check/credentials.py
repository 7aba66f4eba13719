"""Classifies the values of a server's `env` and `headers`. No message repeats a value."""

import re

_REFERENCE = re.compile(r"\$\{([A-Za-z_][A-Za-z0-9_]*)\}")
_SECRET_KEY = re.compile(
    r"(?:^|[_-])(?:(?:api|access|secret|private)[_-]?key|token|password|passwd|secret"
    r"|authorization)$",
    re.IGNORECASE,
)
_CREDENTIAL = re.compile(
    r"sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|AKIA[0-9A-Z]{16}|-----BEGIN |(?i:bearer)\s+\S"
)
_OPAQUE = re.compile(r"[A-Za-z0-9+_=-]{24,}")


def variable(value: str) -> str | None:
    """Return `NAME` if the whole value is `${NAME}`."""
    match = _REFERENCE.fullmatch(value)
    return match[1] if match else None


def fault(key: str, literal: str) -> str | None:
    """Say why a literal is refused, if it is."""
    if _REFERENCE.search(literal):
        return "mixes a reference with other text, so it would not be expanded"
    if _CREDENTIAL.match(literal):
        return "has the shape of a credential"
    if _SECRET_KEY.search(key):
        return "is a secret, so it must refer to a variable"
    return None


def is_opaque(literal: str) -> bool:
    """Whether a literal is long and unbroken enough to be a key."""
    return _OPAQUE.fullmatch(literal) is not None
