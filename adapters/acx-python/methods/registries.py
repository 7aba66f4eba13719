"""Registries and their sites."""
