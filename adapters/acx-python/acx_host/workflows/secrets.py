"""The secret scan of a published Agent Graph (§16.1), with the patterns of §7.5."""

import re
from typing import Any

from ..writing.scrub import Gate


def check_for_secrets(graph: dict[str, Any]) -> None:
    gate = Gate([])
    pending: list[tuple[str, object]] = list(graph.items())
    while pending:
        key, value = pending.pop()
        gate.check(key, key)
        if isinstance(value, dict):
            pending += value.items()
        elif isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, str) and not re.fullmatch("sha256:[0-9a-f]{64}", value):
            # As an assignment, any text under a key such as "password" is a match.
            gate.check(key, f"{key} = {value}")
    gate.block_if_matched()
