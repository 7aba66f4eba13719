"""Serves the adapter protocol on stdin and stdout.

Importing this module sends whatever else is written to stdout to stderr, so import it first.
"""

import json
import os
import sys
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

from . import _streams

if TYPE_CHECKING:
    from ._methods import Methods
    from .protocol.shared import Kill, Support
else:
    Methods = object

__all__ = ["Adapter", "Unsupported"]

_Handler = Callable[[Any], Any]
_H = TypeVar("_H", bound=_Handler)

_PROTOCOL_VERSION = 1
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.02
_SECONDS_TO_EXIT = 1


class Unsupported(Exception):
    """The implementation has nothing to which a request could be translated.

    The runner skips the case, and shows the message.
    """


class Adapter(Methods):
    """An implementation's identity and claims, and a handler for each method that it supports.

    `families` has the `features` and `limits` of each family, as in `{"loop": {}}`.
    """

    def __init__(
        self,
        name: str,
        version: str,
        families: "Mapping[str, Support]",
        *,
        revision: str | None = None,
        environment: Mapping[str, str] | None = None,
        kill: "Kill | None" = None,
    ) -> None:
        claims = {
            "protocol_version": _PROTOCOL_VERSION,
            "implementation": {"name": name, "version": version, "revision": revision},
            "families": dict(families),
            "environment": dict(environment or {}),
            "kill": kill,
        }
        self._handlers: dict[str, _Handler] = {"initialize": lambda _: claims}

    # Type checkers see the overloads of `Methods`, which give each method its own types.
    if not TYPE_CHECKING:

        def on(self, method):
            """Decorates the handler of `method`, which may be sync or async."""
            return self._decorator(method, _call)

        def poll(self, method):
            """Decorates a handler of an `await` method that only reports the present state.

            It is called until the state is not `running`, or the request's time is up.
            """
            return self._decorator(method, _poll)

    def _decorator(self, method: str, call: Callable[[_Handler, Any], Any]) -> Callable[[_H], _H]:
        def register(handler: _H) -> _H:
            if method in self._handlers:
                raise ValueError(f"{method} has a handler already")
            self._handlers[method] = lambda params: call(handler, params)
            return handler

        return register

    def serve(self) -> None:
        """Answers requests until stdin closes. The process then has one second to end by itself."""
        for line in _streams.requests:
            if line.strip():
                _streams.responses.write(self._respond(line))
                _streams.responses.flush()
        # Python would wait for every thread in which the implementation is still at work.
        deadline = threading.Timer(_SECONDS_TO_EXIT, os._exit, [0])
        deadline.daemon = True
        deadline.start()

    def _respond(self, line: bytes) -> bytes:
        try:
            request = json.loads(line)
        except (ValueError, RecursionError) as error:
            return _error(None, -32700, f"the request is not JSON: {error}")
        if not isinstance(request, dict) or not isinstance(request.get("method"), str):
            return _error(None, -32600, "the request names no method")
        request_id, method = request.get("id"), request["method"]
        if not isinstance(request_id, int | str):
            return _error(None, -32600, "the request's id is neither an integer nor a string")
        if method not in self._handlers:
            return _error(request_id, -32601, "it has no handler for it")
        try:
            result = self._handlers[method](request.get("params") or {})
            return _line({"id": request_id, "result": {} if result is None else result})
        except Unsupported as why:
            return _error(request_id, -32601, str(why))
        except KeyboardInterrupt:
            raise
        # `SystemExit` and `asyncio.CancelledError` are not kinds of `Exception`.
        except BaseException as error:  # noqa: BLE001
            sys.__excepthook__(type(error), error, error.__traceback__)
            return _error(request_id, -32603, f"{type(error).__name__}: {error}")


def _call(handler: _Handler, params: Any) -> Any:
    result = handler(params)
    if isinstance(result, Awaitable):
        from ._event_loop import wait_for

        return wait_for(result)
    return result


def _poll(handler: _Handler, params: Any) -> Any:
    deadline = time.monotonic() + params["timeout_ms"] / 1000
    pause = _SHORTEST_PAUSE
    while True:
        status = _call(handler, params)
        left = deadline - time.monotonic()
        if status["state"] != "running" or left <= 0:
            return status
        time.sleep(min(pause, left))
        pause = min(2 * pause, _LONGEST_PAUSE)


def _error(request_id: object, code: int, message: str) -> bytes:
    return _line({"id": request_id, "error": {"code": code, "message": message}})


def _line(response: dict[str, Any]) -> bytes:
    text = json.dumps({"jsonrpc": "2.0", **response}, ensure_ascii=False, allow_nan=False)
    # A file name that is not UTF-8 holds lone surrogates, which the runner cannot read.
    well_formed = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return well_formed.encode() + b"\n"
