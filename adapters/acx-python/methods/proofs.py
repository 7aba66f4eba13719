"""Namespaces, levels and AgentCards."""
