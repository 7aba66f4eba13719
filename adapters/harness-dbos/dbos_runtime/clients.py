"""The model and the tools, through the `openai` and `mcp` SDKs at their defaults."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from functools import cached_property
from typing import Any, cast

import mcp
import openai
from mcp.client.oauth import BearerAuth
from mcp.types import RequestParamsMeta, TextContent

from replayer import limits
from replayer.deployment import Deployment
from replayer.values import parse_json

Reply = dict[str, Any]


class Clients:
    """Each request is a future, and cancelling that also stops the SDK's retries."""

    def __init__(self, deployment: Deployment, meta_keys: dict[str, str]) -> None:
        """`meta_keys` says under which keys of `_meta` a call bears its id, target and fence."""
        self._meta_keys = meta_keys
        self._deployment = deployment
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def ask(self, messages: Any, tools: Any) -> Future[Reply]:
        """Gives `{"text", "calls"}`, or `{"error", "transient"}`."""
        return self._submit(self._ask(messages, tools))

    def call(
        self, target: str, tool: str, arguments: Any, work_id: str, fence: int
    ) -> Future[Reply]:
        """Gives `{"value": ...}` or `{"error": text}`."""
        values = {"work_id": work_id, "target": target, "fence": fence}
        meta = {self._meta_keys[name]: value for name, value in values.items()}
        return self._submit(self._call(target, tool, arguments, cast(RequestParamsMeta, meta)))

    def _submit(self, request: Coroutine[Any, Any, Reply]) -> Future[Reply]:
        return asyncio.run_coroutine_threadsafe(request, self._loop)

    @cached_property
    def _model(self) -> openai.AsyncOpenAI:
        endpoint = self._deployment.model
        return openai.AsyncOpenAI(base_url=endpoint.url, api_key=endpoint.secret)

    async def _ask(self, messages: Any, tools: Any) -> Reply:
        try:
            completion = await self._model.chat.completions.create(
                model=self._deployment.model_name, messages=messages, tools=tools or openai.omit
            )
            return _read_choice(completion.choices[0])
        # The SDK does not validate an answer, so a malformed one fails only when it is read.
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError) as error:
            # The SDK has already retried whatever was transient.
            return {"error": f"the provider failed: {error}", "transient": False}

    async def _call(self, target: str, tool: str, arguments: Any, meta: RequestParamsMeta) -> Reply:
        endpoint = self._deployment.targets[target]
        try:
            async with mcp.Client(endpoint.url, auth=BearerAuth(endpoint.secret)) as client:
                result = await client.call_tool(tool, arguments, meta=meta)
            text = "".join(part.text for part in result.content if isinstance(part, TextContent))
            if len(text) > limits.RESPONSE_BYTES:
                raise ValueError("the result is too large")
            return {"error": text} if result.is_error else {"value": parse_json(text)}
        # The SDK's errors have no common class, and some come in groups.
        except Exception as error:
            return {"error": f"no usable result: {_first_cause(error)}"}


def _read_choice(choice: Any) -> Reply:
    # Partial output may happen to decode, but it is no result (Yao Semantics §6).
    if choice.finish_reason not in ("stop", "tool_calls"):
        raise ValueError(f"the answer was cut short ({choice.finish_reason})")
    text = choice.message.content or ""
    if len(text.encode()) > limits.RESPONSE_BYTES:
        raise ValueError("the answer is too large")
    calls = [
        {"id": call.id, "name": call.function.name, "arguments": call.function.arguments}
        for call in choice.message.tool_calls or ()
    ]
    return {"text": text, "calls": calls}


def _first_cause(error: BaseException) -> BaseException:
    return _first_cause(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
