"""Runs a cartridge's loop policy on a task (§9.2)."""

import asyncio
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from anthropic import AsyncAnthropic

from ..documents import Refusal
from ..limits import Limits
from ..policy import Action, Event, LoopPolicy, Phase
from . import prompts
from .conversation import Conversation, Reply
from .handshake import Handshake
from .overlay import all_rules
from .report import make_report
from .tools import BoundTools


@dataclass(frozen=True)
class Outcome:
    ended_by: Event
    reports: list[dict[str, Any]]


async def run_task(
    handshake: Handshake, client: AsyncAnthropic, model: str, task: str, host_limits: Limits | None
) -> Outcome:
    if handshake.unmet:
        raise Refusal(f"the host does not meet {', '.join(handshake.unmet)}")
    cartridge = handshake.cartridge
    limits = host_limits or cartridge.policy.budget
    tools = BoundTools(handshake, limits)
    offered = tools.by_name.values() if handshake.offer.model.tool_use else []
    conversation = Conversation(client, model, offered)
    for text in prompts.opening(task, all_rules(cartridge), handshake.bindings):
        conversation.tell(text)
    return await _Loop(cartridge.policy.loop, limits, tools, conversation).run()


class _Ended(Exception):
    def __init__(self, event: Event) -> None:
        self.event = event


class _Loop:
    def __init__(
        self,
        policy: LoopPolicy,
        limits: Limits | None,
        tools: BoundTools,
        conversation: Conversation,
    ) -> None:
        self._policy = policy
        self._limits = limits
        self._tools = tools
        self._conversation = conversation
        self._turns = 0
        self._attempts = 0
        self._failed_commands: list[str] = []
        self._reports: list[dict[str, Any]] = []

    async def run(self) -> Outcome:
        try:
            self._check_ceilings()
            while True:
                turns_before = self._turns
                await self._run_cycle()
                # A cycle of verify alone asks nothing of the model, and must end too.
                if self._turns == turns_before:
                    self._check_ceilings()
                    self._turns += 1
        except _Ended as ended:
            return Outcome(ended.event, self._reports)

    async def _run_cycle(self) -> None:
        claim: Event | None = None
        for verifies, phases in groupby(self._policy.cycle, lambda phase: phase == "verify"):
            if verifies:
                await self._verify()
            else:
                stage_claim = await self._work(list(phases))
                claim = claim or stage_claim
        verification = self._policy.verification
        attempts_left = self._attempts < verification.max_attempts
        if self._failed_commands and attempts_left:
            return
        if self._failed_commands and verification.block_on_failure:
            self._fire("blocked")
        else:
            self._fire(claim or "completed")

    async def _work(self, phases: list[Phase]) -> Event | None:
        """Takes turns until the model claims that the work is done, or is done with `phases`."""
        self._conversation.tell(f"Go through these phases in order: {', '.join(phases)}.")
        while True:
            reply = await self._take_turn()
            if reply.calls:
                continue
            event = prompts.signalled_event(reply.text)
            if event in ("completed", "pr_ready"):
                return event
            if event:
                self._fire(event)
            elif "act" not in phases:
                return None
            self._conversation.tell(f"Go on. {prompts.HOW_TO_SIGNAL}")

    async def _take_turn(self) -> Reply:
        self._check_ceilings()
        self._turns += 1
        reply = await self._conversation.ask()
        if reply.calls:
            self._check_budget()
        calls = (self._tools.call(call.name, call.input) for call in reply.calls)
        for call, result in zip(reply.calls, await asyncio.gather(*calls), strict=True):
            self._conversation.answer(call, result)
        return reply

    async def _verify(self) -> None:
        verification = self._policy.verification
        if self._attempts == verification.max_attempts:
            return
        self._attempts += 1
        self._failed_commands = []
        for command in verification.commands:
            result = await self._tools.run_command(command)
            if result.failed:
                self._failed_commands.append(command)
                self._conversation.tell(f"The check `{command}` failed:\n{result.text}")
        if not self._failed_commands:
            self._attempts = 0

    def _check_ceilings(self) -> None:
        self._check_budget()
        if self._turns >= self._policy.max_turns:
            self._end_at_ceiling("max_turns")

    def _check_budget(self) -> None:
        if self._limits and not self._limits.allow_a_turn(self._conversation.tokens_spent):
            self._end_at_ceiling("budget_exhausted")

    def _end_at_ceiling(self, event: Event) -> None:
        action = self._policy.action_on(event)
        self._apply(event, "stop" if action in (None, "report_continue") else action)

    def _fire(self, event: Event) -> None:
        if action := self._policy.action_on(event):
            self._apply(event, action)

    def _apply(self, event: Event, action: Action) -> None:
        checks_ran = "verify" in self._policy.cycle and bool(self._policy.verification.commands)
        verified = checks_ran and event in ("completed", "pr_ready") and not self._failed_commands
        self._reports.append(make_report(event, action, verified, self._failed_commands))
        if action != "report_continue":
            raise _Ended(event)
