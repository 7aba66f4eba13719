"""A registry of published artifacts, and the static Exchange over it (§17)."""
