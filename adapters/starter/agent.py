"""A very small agent loop. It stands for your implementation, and knows nothing of harnesscheck."""

import json
import time
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]
TYPES = {"object": dict, "array": list, "string": str, "integer": int}


class GaveUp(Exception):
    """The model has used up its corrections."""


def is_valid(value: object, schema: Json) -> bool:
    """It knows only `type`, `required` and `properties`."""
    if type(value) is not TYPES.get(schema.get("type", ""), type(value)):
        return False
    return not isinstance(value, dict) or (
        all(name in value for name in schema.get("required", []))
        and all(is_valid(it, schema.get("properties", {}).get(k, {})) for k, it in value.items())
    )


def complete(url: str, key: str, body: Json) -> Json:
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
    request = Request(f"{url}/chat/completions", json.dumps(body).encode(), headers)
    waits = [1, 2, 4]
    while True:
        try:
            with build_opener(ProxyHandler({})).open(request) as response:
                return dict(json.load(response)["choices"][0]["message"])
        except HTTPError as error:
            if error.code not in (429, 500, 502, 503, 504) or not waits:
                raise
            wait, told = waits.pop(0), error.headers.get("Retry-After", "")
            time.sleep(min(int(told), 30) if told.isdigit() else wait)


def run(url: str, key: str, model: str, prompt: str, task: str, schema: Json, retries: int) -> Json:
    parameters = {"type": "object", "properties": {"artifact": schema}, "required": ["artifact"]}
    tools = [{"type": "function", "function": {"name": "submit", "parameters": parameters}}]
    messages = [{"role": "system", "content": prompt}, {"role": "user", "content": task}]
    for _ in range(retries + 1):
        reply = complete(url, key, {"model": model, "messages": messages, "tools": tools})
        messages.append(reply)
        for call in reply.get("tool_calls") or []:
            try:
                arguments = json.loads(call["function"]["arguments"])
            except ValueError:
                arguments = None
            if call["function"]["name"] == "submit" and is_valid(arguments, parameters):
                return dict(arguments["artifact"])
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": "Invalid."})
        if not reply.get("tool_calls"):
            messages.append({"role": "user", "content": "Call submit."})
    raise GaveUp
