"""Memory records."""
