"""A streaming client for OpenAI-compatible chat completions."""

import json
from typing import Any

from .deployment import Deployment
from .transport import Line


def complete(deployment: Deployment, line: Line, messages: Any, tools: Any) -> dict[str, Any]:
    """Returns `{"text", "calls"}`, or `{"error", "transient"}`."""
    request = {"model": deployment.model_name, "stream": True, "messages": messages}
    if tools:
        request["tools"] = tools
    endpoint = deployment.model._replace(url=deployment.model.url + "/chat/completions")
    try:
        reply = line.post(endpoint, request)
    except OSError as error:
        return {"error": f"the provider did not answer: {error}", "transient": True}
    if reply.status != 200:
        transient = reply.status == 429 or reply.status >= 500
        return {"error": f"the provider answered HTTP {reply.status}", "transient": transient}
    try:
        return _assemble(reply.events())
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return {"error": "the provider's stream is malformed", "transient": False}


def _assemble(events: list[str]) -> dict[str, Any]:
    text = ""
    calls: dict[int, dict[str, str]] = {}
    finish = None
    for event in events:
        if event == "[DONE]":
            break
        for choice in json.loads(event)["choices"]:
            delta = choice.get("delta") or {}
            text += delta.get("content") or ""
            for piece in delta.get("tool_calls") or ():
                call = calls.setdefault(piece["index"], {"id": "", "name": "", "arguments": ""})
                call["id"] = piece.get("id") or call["id"]
                for part in ("name", "arguments"):
                    call[part] += (piece.get("function") or {}).get(part) or ""
            finish = choice.get("finish_reason") or finish
    # Partial output may happen to decode, but it is no result (Yao Semantics §6).
    if finish not in ("stop", "tool_calls"):
        return {"error": f"the answer was cut short ({finish})", "transient": False}
    text.encode()
    return {"text": text, "calls": [calls[index] for index in sorted(calls)]}
