"""A campaign's limits."""

import time
from dataclasses import dataclass

_SHORTEST_SESSION_SECONDS = 1


@dataclass(frozen=True)
class Budget:
    """`None` sets no limit."""

    minutes: float | None
    experiments: int | None
    usd: float | None
    reserve_minutes: float | None

    def clamp(self, minutes: float, started: float) -> float:
        """Return a session's timeout in seconds. It ends before the reserve starts."""
        if self.minutes is None:
            return minutes * 60
        left = started + (self.minutes - (self.reserve_minutes or 0)) * 60 - time.time()
        return min(minutes * 60, max(left, _SHORTEST_SESSION_SECONDS))
