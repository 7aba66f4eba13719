"""Resource limits, from a policy's budget or from the host's own file (§9.5)."""

from pathlib import Path

import yaml

from .documents import ClosedDocument


class TokenSpend(ClosedDocument):
    daily_per_project: float
    daily_per_agent: float
    daily_global: float

    @property
    def ceiling(self) -> float:
        return min(self.daily_per_project, self.daily_per_agent, self.daily_global)


class Concurrency(ClosedDocument):
    max_commands_per_station: int
    max_stations_per_project: int
    max_global_in_flight_commands: int

    @property
    def commands(self) -> int:
        return max(0, min(self.max_commands_per_station, self.max_global_in_flight_commands))


class Timeouts(ClosedDocument):
    default_command_sec: int
    max_command_sec: int

    @property
    def seconds(self) -> int:
        return min(self.default_command_sec, self.max_command_sec)


class KillSwitch(ClosedDocument):
    enabled: bool
    reason: str | None = None
    paused_project_ids: list[str] | None = None
    paused_station_ids: list[str] | None = None


class Limits(ClosedDocument):
    token_spend: TokenSpend
    concurrency: Concurrency
    timeouts: Timeouts
    kill_switch: KillSwitch

    def allow_a_turn(self, tokens_spent: int) -> bool:
        return not self.kill_switch.enabled and tokens_spent < self.token_spend.ceiling


def read_limits(path: Path) -> Limits:
    return Limits.model_validate(yaml.safe_load(path.read_bytes()))
