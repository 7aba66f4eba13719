"""A host for Agent Cartridges: the handshake (§8), the loop policy (§9) and OCI images (§11)."""
