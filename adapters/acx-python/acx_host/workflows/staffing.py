"""Filling a workflow's participants with cartridges (§14.2, §14.3)."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from ..cartridge import Cartridge, load_cartridge
from ..documents import Document, Refusal
from ..proofs.levels import Issuers, ProvenLevel, prove_level
from .workflow import (
    MinLevel,
    PinnedParticipant,
    SlotParticipant,
    Task,
    Tier,
    WantedCapability,
    Workflow,
)


class Play(Document):
    role: str


class SkillSet(Document):
    schema_version: Literal["acx.cal-skillset/1"]
    plays: list[Play]


@dataclass(frozen=True)
class Candidate:
    cartridge: Cartridge
    roles: set[str | None]
    proven: ProvenLevel | None

    def fills(self, member: PinnedParticipant | SlotParticipant) -> bool:
        if isinstance(member, PinnedParticipant):
            return member.rom_digest == self.cartridge.rom_digest
        slot = member.slot
        return (
            (slot.role is None or slot.role in self.roles)
            and (slot.min_level is None or self._reaches(slot.min_level))
            and all(map(self._has, slot.capabilities))
        )

    def covers(self, task: Task) -> bool:
        skills = {skill.name for skill in self.cartridge.skills}
        task_types = {capability.task_type for capability in self.cartridge.capabilities}
        return skills >= set(task.requires.skills) and task_types >= set(task.requires.capabilities)

    def _reaches(self, floor: MinLevel) -> bool:
        tiers = get_args(Tier)
        return (
            self.proven is not None
            and self.proven.level >= floor.acx_level
            and self.proven.tier in tiers[tiers.index(floor.career_tier) :]
        )

    def _has(self, wanted: WantedCapability) -> bool:
        """A package that is wanted without a version is met by any version of it."""
        return any(
            held.task_type == wanted.task_type
            and {*held.stack, *map(_without_version, held.stack)} >= set(wanted.stack)
            for held in self.cartridge.capabilities
        )


def staff(
    workflow: Workflow, contents: Iterable[bytes], issuers: Issuers, now: datetime
) -> dict[str, str]:
    """Gives the ROM digest for each filled alias, and refuses if the workflow is not ready."""
    candidates = []
    for content in contents:
        with suppress(Refusal):
            candidates.append(_candidate(load_cartridge(content, now=now), issuers, now))
    team: dict[str, str] = {}
    for member in workflow.participants:
        tasks = [task for task in workflow.tasks if task.agent == member.alias]
        fit = [
            c.cartridge.rom_digest
            for c in candidates
            if c.fills(member) and all(map(c.covers, tasks))
        ]
        if fit:
            taken = list(team.values())
            team[member.alias] = min(sorted(fit), key=taken.count)
        elif member.required:
            raise Refusal(f"no cartridge can fill the participant {member.alias}")
    return team


def _candidate(cartridge: Cartridge, issuers: Issuers, now: datetime) -> Candidate:
    roles = {cartridge.meta.get("acx.role")}
    if (skill_set := cartridge.files.get("rom/cal/skillset.json")) is not None:
        roles.update(play.role for play in SkillSet.parse(skill_set).plays)
    try:
        return Candidate(cartridge, roles, prove_level(cartridge, issuers, now))
    except Refusal:
        return Candidate(cartridge, roles, None)


def _without_version(purl: str) -> str:
    return re.split("(?<!/)@|[?#]", purl)[0]
