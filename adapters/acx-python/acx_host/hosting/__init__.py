"""The handshake and the loop (§12 items 11 and 12)."""
