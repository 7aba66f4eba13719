"""Workflows (§14) and Agent Graphs (§16)."""
