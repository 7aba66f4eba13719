"""The conversation with the model, over Anthropic Messages."""

from collections.abc import Iterable
from dataclasses import dataclass

from anthropic import AsyncAnthropic, omit
from anthropic.types import ContentBlockParam, MessageParam, ToolParam, ToolUseBlock
from mcp_types import Tool

from .tools import ToolResult

_LONGEST_REPLY = 4096


@dataclass(frozen=True)
class Reply:
    text: str
    calls: list[ToolUseBlock]


class Conversation:
    def __init__(self, client: AsyncAnthropic, model: str, tools: Iterable[Tool]) -> None:
        self.tokens_spent = 0
        self._client = client
        self._model = model
        self._tools = [
            ToolParam(
                name=tool.name, description=tool.description or "", input_schema=tool.input_schema
            )
            for tool in tools
        ]
        self._history: list[MessageParam] = []
        self._unsent: list[ContentBlockParam] = []

    def tell(self, text: str) -> None:
        if text.strip():
            self._unsent.append({"type": "text", "text": text})

    def answer(self, call: ToolUseBlock, result: ToolResult) -> None:
        self._unsent.append(
            {
                "type": "tool_result",
                "tool_use_id": call.id,
                "content": result.text,
                "is_error": result.failed,
            }
        )

    async def ask(self) -> Reply:
        self._history.append({"role": "user", "content": self._unsent})
        self._unsent = []
        async with self._client.messages.stream(
            model=self._model,
            max_tokens=_LONGEST_REPLY,
            messages=self._history,
            tools=self._tools or omit,
        ) as stream:
            message = await stream.get_final_message()
        self.tokens_spent += message.usage.input_tokens + message.usage.output_tokens
        text = "".join(block.text for block in message.content if block.type == "text").strip()
        calls = [block for block in message.content if block.type == "tool_use"]
        content: list[ContentBlockParam] = [{"type": "text", "text": text}] if text else []
        for call in calls:
            content.append(
                {"type": "tool_use", "id": call.id, "name": call.name, "input": call.input}
            )
        if content:
            self._history.append({"role": "assistant", "content": content})
        return Reply(text, calls)
