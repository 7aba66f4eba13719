"""The coding hosts, by name."""

from typing import Protocol

from . import claude_code, codex
from .invocation import Invocation, Request


class Host(Protocol):
    """What each host's module defines."""

    FOLDER: str
    SKILLS: str
    DELEGATE_ADVICE: str

    def invocation(self, request: Request) -> Invocation: ...


HOSTS: dict[str, Host] = {"claude_code": claude_code, "codex": codex}
