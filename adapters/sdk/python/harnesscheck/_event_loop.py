"""The one event loop of all async handlers.

It has a thread of its own, so tasks go on between requests, and a sync handler is free to call
`asyncio.run`. It is imported on first use, since asyncio would slow down every restart.
"""

import asyncio
import threading
from collections.abc import Awaitable
from concurrent.futures import Future
from typing import Any

_loop = asyncio.new_event_loop()


def _run_forever() -> None:
    while True:
        try:
            _loop.run_forever()
        except (SystemExit, KeyboardInterrupt):
            # A task that raises one of these stops the loop, and still passes it to its awaiter.
            continue


threading.Thread(target=_run_forever, name="harnesscheck", daemon=True).start()


def wait_for(work: Awaitable[Any]) -> Any:
    async def run() -> Any:
        return await work

    outcome: Future[Any] = asyncio.run_coroutine_threadsafe(run(), _loop)
    return outcome.result()
