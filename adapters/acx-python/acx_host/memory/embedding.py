"""The embedding engine local-hash-128 (§7.7)."""

import hashlib
import math
import re

ENGINE = "local-hash-128"
DIMENSION = 128


def embed(title: str, summary: str) -> list[float]:
    """A text with no token has the zero vector."""
    sums = [0] * DIMENSION
    for token in re.findall("[a-z0-9]+", f"{title}\n\n{summary}".lower()):
        hashed = hashlib.sha1(token.encode(), usedforsecurity=False).digest()
        sums[int.from_bytes(hashed[:4], "big") % DIMENSION] += 1 if hashed[4] & 1 else -1
    length = math.hypot(*sums) or 1.0
    return [value / length for value in sums]
