# Generated from protocol/schemas/v1 by adapters/sdk/generate.py. Do not edit.

from __future__ import annotations

from typing import NotRequired, TypedDict


class Implementation(TypedDict):
    """
    The software under test.
    """

    name: str
    revision: NotRequired[str | None]
    """
    A commit or a build id.
    """
    version: str


class InitializeParams(TypedDict):
    """
    The first request to every adapter process.
    """

    protocol_version: int
    """
    The newest protocol version that the runner speaks.
    """


class Kill(TypedDict):
    """
    How to crash the parts of an implementation that are outside the adapter's process group.
    """

    command: NotRequired[list[str]]
    """
    A program and its arguments, run without a shell, that ends the implementation abruptly.
    """
    freeze: NotRequired[list[str]]
    """
    The same, to stop it where it is. `pids` get SIGSTOP.
    """
    pids: NotRequired[list[int]]
    """
    Processes that get SIGKILL.
    """
    wake: NotRequired[list[str]]
    """
    The same, to let it go on. `pids` get SIGCONT.
    """


class Support(TypedDict):
    """
    What an implementation claims of one family.
    """

    features: NotRequired[list[str]]
    """
    The optional features that it claims. Claiming one makes its cases required.
    """
    limits: NotRequired[dict[str, int]]
    """
    The limits that it enforces, by name.
    """


class InitializeResult(TypedDict):
    """
    An adapter's identity and claims. All but `kill` must be the same in every process of a run.
    """

    environment: NotRequired[dict[str, str]]
    """
    Facts for the report, such as `storage`.
    """
    families: dict[str, Support]
    """
    The families that it implements, by name, such as `harness`.
    """
    implementation: Implementation
    kill: NotRequired[Kill | None]
    protocol_version: int
    """
    The version that the adapter will speak: at most the runner's.
    """
