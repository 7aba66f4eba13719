"""Workflows and Agent Graphs."""
